"""The search, the drawers and the theme's words, in Chromium."""

import subprocess
import sys
from urllib.parse import urlencode

import pytest

from rulewright.book import build

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "</script><img src=x onerror=alert(1)> &amp;"


@pytest.fixture
def books(fresh_fish_book, german_book):
    return {"en": fresh_fish_book, "de": german_book}


def search(tab, book, query):
    tab.goto(f"{(book / 'search.html').as_uri()}?{urlencode({'q': query})}")
    return tab.locator(".rw-results a")


def addresses(results):
    return results.evaluate_all("links => links.map(each => each.getAttribute('href'))")


@pytest.mark.parametrize("screen", ["desktop", "phone"])
@pytest.mark.parametrize(
    ("lang", "word", "title", "sentence"),
    [
        ("en", "tie", "Equal bids", "Of equal bids the drawer's comes first"),
        ("de", "Gleichstand", "Gleiche Gebote", "Bei gleichen Geboten geht der Zugspieler vor"),
    ],
)
def test_a_word_leads_to_the_rule_with_its_number_and_sentence(
    request, books, screen, lang, word, title, sentence
):
    tab = request.getfixturevalue(screen)
    tab.goto((books[lang] / "index.html").as_uri())
    if screen == "phone":
        tab.click(".nav-overlay-icon")
    tab.fill(".sidebar-search", word)
    tab.keyboard.press("Enter")
    result = tab.locator(".rw-results a", has_text=f"3.4 {title}")
    expect(result).to_contain_text(sentence)
    assert tab.locator(".rw-results a[href='rulings.html#ruling-final-tie'] mark").count() > 0
    result.click()
    expect(tab.get_by_role("heading", name=title)).to_be_in_viewport()


@pytest.mark.parametrize(
    ("lang", "forms"),
    [
        ("en", ["tie", "Ties", "tied", "a tie?"]),
        ("de", ["Straße", "STRASSEN"]),
        ("de", ["Gebäude", "gebaeuden", "Gebaude", "Geba\N{COMBINING DIAERESIS}ude"]),
    ],
)
def test_the_forms_of_a_word_find_the_same_places(desktop, books, lang, forms):
    first, *others = (set(addresses(search(desktop, books[lang], each))) for each in forms)
    assert first
    assert others == [first] * len(others)


def test_a_term_is_found_with_its_explanation(desktop, fresh_fish_book):
    search(desktop, fresh_fish_book, "auctions")
    term = desktop.locator(".rw-results a[href^='glossary.html']").first
    expect(term.locator("strong")).to_have_text("Auction")
    explanation = term.locator("p").inner_text()
    term.click()
    assert explanation
    expect(desktop.locator("tr:has(:target)")).to_contain_text(explanation)


def test_a_number_finds_its_rule_and_the_way_back_keeps_what_was_typed(desktop, fresh_fish_book):
    results = search(desktop, fresh_fish_book, "xylophone")
    assert results.count() == 0
    expect(desktop.get_by_role("status")).to_contain_text("Nothing was found")
    desktop.fill(".rw-search input", "3.4")
    results.first.click()
    desktop.wait_for_url("**/rules.html#*")
    desktop.go_back()
    expect(results.first).to_contain_text("3.4 Equal bids")


def test_neither_a_query_nor_a_rule_is_markup(desktop, race, tmp_path):
    book = build(race(("Move the stone.", f"Move {MARKUP} the stone.")), tmp_path / "out", draft=True).parent
    expect(search(desktop, book, MARKUP).first).to_contain_text(MARKUP)
    assert desktop.input_value(".rw-search input") == MARKUP
    assert desktop.locator("img").count() == 0
    for query in ("(*[\\", "constructor __proto__", " ", "\ud7ff🐟"):
        assert search(desktop, book, query).count() == 0


@pytest.mark.parametrize("lang", ["en", "de"])
def test_choosing_from_either_drawer_closes_it(phone, books, lang):
    phone.goto((books[lang] / "rules.html").as_uri())
    for icon, link in (
        (".nav-overlay-icon", ".sidebar-drawer .current-page a"),
        (".toc-header-icon", ".toc-drawer a[href^='#rule-']"),
    ):
        phone.click(icon)
        phone.locator(link).first.click()
        expect(phone.locator(link).first).not_to_be_in_viewport()
    expect(phone.locator("section:target > h3")).to_be_in_viewport()


@pytest.mark.parametrize("screen", ["desktop", "phone"])
def test_back_to_top_lies_between_the_article_and_next_wherever_the_page_is(request, fresh_fish_book, screen):
    tab = request.getfixturevalue(screen)
    tab.goto((fresh_fish_book / "rules.html").as_uri())
    # This is how the theme says that the reader has scrolled up.
    tab.evaluate("document.documentElement.classList.add('show-back-to-top')")
    article, back, next = (
        tab.locator(each).bounding_box() for each in ("article", ".back-to-top", ".next-page")
    )
    assert article["y"] + article["height"] <= back["y"] <= next["y"] - back["height"]


@pytest.mark.parametrize("page", ["rulings", "search"])
def test_the_theme_has_no_english_word_in_a_german_book(desktop, books, page):
    def words(book):
        desktop.goto((book / f"{page}.html").as_uri())
        return set(
            desktop.evaluate(
                """() => {
                  const attributes = ["aria-label", "title", "placeholder"];
                  const labels = [...document.querySelectorAll("*")].flatMap(
                    (each) => attributes.map((name) => each.getAttribute(name) ?? ""));
                  document.querySelectorAll("script, style, details, figure, td").forEach((each) => each.remove());
                  const texts = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
                  while (texts.nextNode()) labels.push(texts.currentNode.data);
                  return labels.map((each) => each.trim()).filter((each) => /[a-z]{3}/.test(each));
                }"""
            )
        )

    assert words(books["en"]) & words(books["de"]) == {"Furo"}


def test_a_host_manual_keeps_its_own_search_which_spares_the_pictures(desktop, race, tmp_path):
    manual = tmp_path / "manual"
    manual.mkdir()
    (manual / "conf.py").write_text(
        f"extensions = ['rulewright.book']\nrulewright_project = {str(race().root)!r}\n"
        "html_theme = 'furo'\nhtml_show_search_summary = False\n"
    )
    (manual / "index.rst").write_text(
        "Manual\n======\n\nA zebra is no player.\n\n.. rulebook:: toy\n   :parts: front\n"
    )
    subprocess.run([sys.executable, "-m", "sphinx", "-q", manual, manual / "out"], check=True)
    search(desktop, manual / "out", "zebra player progress")
    desktop.click("#search-results a")
    expect(desktop.locator("figcaption .highlighted").first).to_have_text("progress")
    assert "Player" in desktop.locator(".rw-picture svg").first.text_content()
    assert desktop.locator(".rw-picture svg .highlighted").count() == 0
