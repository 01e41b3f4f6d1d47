def test_a_draft_proves_nothing_and_says_so(race, rulewright, tmp_path, page):
    done = rulewright("book", "toy", "--project", race().root, "--out", "out", "--no-prove")
    assert done.returncode == 0, done.stderr
    assert "note: This is a draft: no claim about the game was checked." in done.stdout
    assert "This is a draft" in page(tmp_path / "out", "index")
    assert "has a legal move. not checked" in page(tmp_path / "out", "theorems")
