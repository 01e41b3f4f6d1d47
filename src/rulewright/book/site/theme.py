"""Furo, set up for a rulebook."""

from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any

from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po
from sphinx.application import Sphinx

from rulewright.book.edition import Edition
from rulewright.book.site.index import search_index


def settings(edition: Edition) -> dict[str, object]:
    here = Path(__file__).parent
    return {
        "html_theme": "furo",
        "templates_path": [str(here / "templates")],
        "html_static_path": [str(here / "static")],
        "html_css_files": ["site.css"],
        "html_js_files": ["drawers.js"],
        # The theme puts the title into its pages as it is.
        "html_title": escape(edition.title),
        "html_copy_source": False,
        "html_show_copyright": False,
        "html_show_sphinx": False,
        "html_use_index": False,
    }


def catalogue(edition: Edition) -> bytes:
    """The words that the theme asks gettext for. Sphinx's own catalogues lack most of them."""
    say, messages, written = edition.say, Catalog(fuzzy=False), BytesIO()
    words = {
        "Previous": say("Back"),
        "Next": say("Next"),
        "Home": say("Front page"),
        "On this page": say("On this page"),
        "Back to top": say("Back to top"),
        "Skip to content": say("Skip to content"),
        "Made with ": say("Made with") + " ",
        "Search": say("Search"),
        "Link to this heading": say("Link to this heading"),
    }
    for original, translated in words.items():
        messages.add(original, escape(translated))
    write_po(written, messages)
    return written.getvalue()


def fill_templates(app: Sphinx, edition: Edition) -> None:
    def fill(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object) -> None:
        context["theme_words"] = _fixed_words(edition)
        if page == "search":
            context |= {"index": search_index(edition, app.env), "search_words": _search_words(edition)}

    app.connect("html-page-context", fill)


def _fixed_words(edition: Edition) -> dict[str, str]:
    """The labels and the icons' titles, which the theme has in English only."""
    say = edition.say
    return {
        "Toggle site navigation sidebar": say("Show or hide the list of pages"),
        "Toggle table of contents sidebar": say("Show or hide the contents of this page"),
        "Toggle Light / Dark / Auto color theme": say("Switch between light and dark"),
        "Contents": say("Contents"),
        "Menu": say("Menu"),
        "Expand": say("Expand"),
        "Light mode": say("Light"),
        "Dark mode": say("Dark"),
        "Auto light/dark, in light mode": say("Light, as the device is set"),
        "Auto light/dark, in dark mode": say("Dark, as the device is set"),
    }


def _search_words(edition: Edition) -> dict[str, str]:
    say = edition.say
    return {
        "hint": say("Type a word, or the number of a rule."),
        "found": say("Places found:"),
        "nothing": say("Nothing was found. Try another word."),
        "no_script": say("The search needs JavaScript."),
    }
