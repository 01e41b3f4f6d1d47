def test_no_page_is_wider_than_a_phone(phone, fresh_fish_book):
    for path in fresh_fish_book.glob("*.html"):
        phone.goto(path.as_uri())
        phone.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360, path.name
