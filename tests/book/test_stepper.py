import pytest


@pytest.fixture
def address(fresh_fish_book):
    return (fresh_fish_book / "game.html").as_uri()


def press(tab, button):
    tab.locator(".rw-controls").get_by_role("button", name=button).click()


def shown(tab):
    return " ".join(tab.locator(".rw-caption").inner_text().split())


def test_a_game_can_be_stepped_through_by_keyboard_and_by_buttons(phone, address):
    phone.goto(address)
    picture = phone.locator(".rw-stepper svg")
    assert shown(phone).startswith("Move 0 of 181 The start (1.1) Put the four centres")
    opening = picture.text_content()
    phone.keyboard.press("ArrowRight")
    assert "Player 1 – Reserving a cell: H9 (2.2) Markers – Player 1: 6 → 5" in shown(phone)
    assert picture.locator(".changed").count() == 1
    phone.keyboard.press("ArrowLeft")
    phone.keyboard.press("ArrowLeft")
    assert picture.text_content() == opening
    assert picture.locator(".changed").count() == 0
    press(phone, "Next")
    phone.locator(".rw-stepper input").press("ArrowRight")
    assert shown(phone).startswith("Move 2 of ")
    phone.keyboard.press("End")
    assert "The game is over. Won by: Player 4." in shown(phone)
    assert picture.locator("polyline").count() > 0
    press(phone, "Back")
    assert shown(phone).startswith("Move 180 of ")
    press(phone, "Start")
    assert shown(phone).startswith("Move 0 of ")


def test_a_reload_keeps_the_move_and_the_history_stays_short(desktop, address):
    desktop.goto(address)
    entries = desktop.evaluate("history.length")
    for _ in range(3):
        press(desktop, "Next")
    assert desktop.url == f"{address}#move-3"
    desktop.locator(".rw-stepper input").fill("14")
    desktop.reload()
    assert shown(desktop).startswith("Move 14 of ")
    assert desktop.evaluate("history.length") == entries


def test_the_address_catches_up_with_a_held_key(desktop, address):
    desktop.goto(address)
    for _ in range(5):
        desktop.keyboard.down("ArrowRight")
    desktop.wait_for_url(f"{address}#move-5")


@pytest.mark.parametrize(
    ("fragment", "move"), [("move-29", 29), ("move-999", 181), ("move-x", 0), ("game", 0)]
)
def test_a_link_opens_at_its_move(phone, address, fragment, move):
    phone.goto(f"{address}#{fragment}")
    assert shown(phone).startswith(f"Move {move} of ")


def test_a_caption_leads_to_its_rules_and_back(phone, address):
    phone.goto(f"{address}#move-29")
    assert "The others pay nothing." not in shown(phone)
    phone.get_by_text("What these rules say").click()
    assert "The others pay nothing." in shown(phone)
    phone.locator(".rw-caption").get_by_role("link", name="The highest bid wins").click()
    phone.wait_for_url("**/rules.html#rule-settle-the-auction")
    phone.go_back()
    assert shown(phone).startswith("Move 29 of ")


def test_the_controls_stay_put_while_captions_change_length(phone, address):
    phone.goto(f"{address}#move-181")
    controls = phone.locator(".rw-controls")
    place = controls.bounding_box()
    assert 0 < place["y"] < 100
    for button in ("Back", "Start", "Next", "End"):
        press(phone, button)
        assert controls.bounding_box() == place


def test_the_german_game_has_german_captions(phone, german_book):
    phone.goto((german_book / "game.html").as_uri() + "#move-29")
    assert "Geld – Spieler 4: 15 → 12 (−3)" in shown(phone)
