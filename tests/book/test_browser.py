def test_no_page_and_no_table_is_wider_than_a_phone(phone, fresh_fish_book, german_book):
    for path in (*fresh_fish_book.glob("*.html"), *german_book.glob("*.html")):
        phone.goto(path.as_uri())
        phone.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360, path
        hidden = "tables => tables.filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.innerText)"
        assert phone.locator(".table-wrapper").evaluate_all(hidden) == [], path
