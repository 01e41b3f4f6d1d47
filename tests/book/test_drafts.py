from rulewright.book import build

#: The readings part only beyond the usual goal, so only a search that tries other parameters can tell them apart.
FAR = ("(3 if Stride.long else 2)", "(3 if Stride.long and now.place > 3 else 2)")


def test_a_draft_proves_nothing_and_says_so(race, rulewright, tmp_path, page):
    done = rulewright("book", "toy", "--project", race().root, "--out", "out", "--no-prove")
    assert done.returncode == 0, done.stderr
    assert "note: This is a draft: no claim about the game was checked." in done.stdout
    assert "This is a draft" in page(tmp_path / "out", "index")
    assert "has a legal move. not checked" in page(tmp_path / "out", "theorems")


def test_a_draft_searches_briefly_and_its_failure_is_not_kept_for_a_full_book(race, tmp_path, page):
    spec, notes = race(FAR), []
    build(spec, tmp_path / "out", draft=True, report=notes.append)
    rulings = page(tmp_path / "out", "rulings")
    assert "against Reading B The search found no game in which they differ." in rulings
    assert rulings.count("A draft searches only briefly.") == 1
    assert any("only a brief search" in each for each in notes)
    build(spec, tmp_path / "out", verdicts=[])
    assert "The search found no game" not in page(tmp_path / "out", "rulings")


def test_a_build_tells_what_it_is_working_on(race, tmp_path):
    steps = []
    build(race(), tmp_path / "out", progress=steps.append)
    assert any(each.startswith("proving toy") for each in steps)
    assert steps.index("writing the part 'rulings'") < steps.index(
        "looking for a game that shows stride=lazy (2 of 2)"
    )
