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
