import shutil

import pytest

playwright = pytest.importorskip("playwright.sync_api")

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync"
)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if path is None:
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=FLAGS.split())


@pytest.fixture
def phone(browser):
    """A narrow page that must raise no error and ask for nothing but files."""
    tab, troubles = browser.new_page(viewport={"width": 360, "height": 700}, offline=True), []
    tab.on("pageerror", lambda error: troubles.append(error))
    tab.on(
        "request", lambda request: request.url.startswith(("file:", "data:")) or troubles.append(request.url)
    )
    yield tab
    tab.close()
    assert troubles == []


def test_a_game_can_be_stepped_through_by_keyboard_and_by_buttons(phone, fresh_fish_book):
    phone.goto((fresh_fish_book / "game.html").as_uri())
    status, picture = phone.locator(".rw-status"), phone.locator(".rw-stepper svg")
    assert status.inner_text().startswith("Move 0 of ")
    opening = picture.inner_html()
    phone.keyboard.press("ArrowRight")
    assert "Player 1 – Reserving a cell" in status.inner_text()
    assert picture.locator(".changed").count() == 1
    phone.keyboard.press("ArrowLeft")
    phone.keyboard.press("ArrowLeft")
    assert picture.inner_html() == opening
    phone.get_by_role("button", name="Next").click()
    phone.locator(".rw-stepper input").press("ArrowRight")
    assert status.inner_text().startswith("Move 2 of ")
    phone.keyboard.press("End")
    assert "The game is over" in phone.locator(".rw-stepper").inner_text()
    assert picture.locator("polyline").count() > 0


def test_no_page_is_wider_than_a_phone(phone, fresh_fish_book):
    for path in fresh_fish_book.glob("*.html"):
        phone.goto(path.as_uri())
        phone.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360, path.name


def test_search_finds_a_rule(phone, fresh_fish_book):
    phone.goto((fresh_fish_book / "search.html").as_uri() + "?q=expropriation")
    playwright.expect(phone.locator("#search-results a[href*='rules.html']").first).to_be_visible()
