"""The quick reference as a browser prints it."""

import re

import pytest

from rulewright.book import build

MARGINS = dict.fromkeys(("top", "right", "bottom", "left"), "0.5in")


def sheets(tab, folder):
    tab.goto((folder / "quick.html").as_uri())
    printed = (tab.pdf(format=paper, margin=MARGINS) for paper in ("Letter", "A4"))
    return [len(re.findall(rb"/Type /Page\b", each)) for each in printed]


@pytest.mark.slow
@pytest.mark.parametrize("lang", ["en", "de"])
def test_house_rules_leave_it_on_one_page(desktop, fresh_fish, tmp_path, lang):
    readings = {"setup-check": "skipped"}
    build(fresh_fish, tmp_path, params={"size": 12}, readings=readings, lang=lang, draft=True)
    assert sheets(desktop, tmp_path) == [1, 1]


@pytest.mark.parametrize("sentences", [370, 980])
def test_its_type_shrinks_for_a_larger_game(desktop, race, tmp_path, sentences):
    build(race(("Move the stone.", "Move the stone. " * sentences)), tmp_path, draft=True)
    assert sheets(desktop, tmp_path) == [1, 1]
    assert "more rules than" not in desktop.inner_text("article")
