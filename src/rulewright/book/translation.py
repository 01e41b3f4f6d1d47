"""Translations, kept as gettext catalogues: a game's in `spec/GAME/locale/`, and the toolkit's beside this file."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten

from babel import Locale, UnknownLocaleError

from rulewright.book.catalogue import read_catalogue, updated
from rulewright.book.examples import read_examples
from rulewright.book.messages import Message, messages_of
from rulewright.ir.prose import has_stray_brace, quoted
from rulewright.ir.spec import Spec
from rulewright.projects.lookup import is_installed, spec_folder
from rulewright.support.errors import RulewrightError
from rulewright.support.files import write_file

#: The language that specs are written in.
ORIGINAL = "en"
OWN_CATALOGUES = Path(__file__).with_name("locale")


def catalogue_path(spec: Spec, lang: str) -> Path:
    return spec_folder(spec) / "locale" / f"{lang}.po"


def check_language(spec: Spec, lang: str) -> None:
    paths = [*OWN_CATALOGUES.glob("*.po"), *catalogue_path(spec, ORIGINAL).parent.glob("*.po")]
    if lang not in (known := {ORIGINAL, *(path.stem for path in paths)}):
        raise RulewrightError(
            f"unknown language '{lang}'. There are {', '.join(sorted(known))}."
            " Start another translation with --update-translation."
        )


def _entries(path: Path) -> dict[Message, tuple[str, bool]]:
    """Each translation, and whether it is marked as in need of review."""
    return {
        each.message: (each.translation, each.is_fuzzy)
        for each in reversed(read_catalogue(path))
        if each.message.text and each.translation and not each.is_obsolete
    }


def _quotes_the_same(message: Message, translated: str) -> bool:
    if set(quoted(message.text)) != set(quoted(translated)):
        return False
    # These two are filled in by `str.format`, which would trip over any other brace.
    return message.context not in (None, "view") or not has_stray_brace(translated)


class Translation:
    """A text whose translation is missing or out of date stays in English: a stale rule would be a wrong one."""

    def __init__(self, spec: Spec, lang: str, messages: Sequence[Message]) -> None:
        check_language(spec, lang)
        self.path = catalogue_path(spec, lang)
        entries = _entries(OWN_CATALOGUES / f"{lang}.po") | _entries(self.path)
        self._texts = {
            message: text
            for message, (text, is_fuzzy) in entries.items()
            if not is_fuzzy and _quotes_the_same(message, text)
        }
        #: The messages that stay in English, each with the reason.
        self.gaps: dict[Message, str] = {}
        orphaned = {each.context for each in entries.keys() - set(messages) if each.is_about_one_thing}
        for message in messages if lang != ORIGINAL else ():
            if message in self._texts:
                continue
            if message in entries:
                self.gaps[message] = (
                    "is marked fuzzy" if entries[message][1] else "has other placeholders than its original"
                )
            else:
                self.gaps[message] = (
                    "is out of date: its original has changed"
                    if message.context in orphaned
                    else "is missing"
                )

    def __call__(self, text: str, context: str | None) -> str:
        return self._texts.get(Message(context, text), text)

    def problems(self) -> list[str]:
        if self.gaps and not self.path.is_file():
            return [f"there is no {self.path}, so the game's own texts stay in English"]
        return [
            f"{self.path}: the translation of {context} '{shorten(text, 50, placeholder='...')}' {reason}"
            for (context, text), reason in self.gaps.items()
        ]


def update_catalogue(spec: Spec, lang: str) -> Path:
    """Add the new texts to a catalogue. The translation of a changed one is kept, and marked fuzzy."""
    try:
        Locale.parse(lang)
    except (ValueError, UnknownLocaleError):
        raise RulewrightError(f"'{lang}' is not the code of a language, such as de or pt_BR") from None
    if lang == ORIGINAL:
        raise RulewrightError("a spec is in English already. Name another language with --lang.")
    if is_installed(spec):
        raise RulewrightError(
            f"{spec.name} is part of the installed package."
            f" Copy it with `rulewright new NAME --from {spec.name}`."
        )
    messages = messages_of(spec, read_examples(spec))
    path, has_own = catalogue_path(spec, lang), (OWN_CATALOGUES / f"{lang}.po").is_file()
    entries = read_catalogue(path)
    # Where the toolkit has the language, a game lists only those of the toolkit's texts that it words otherwise.
    listed = {each.message for each in entries if not each.is_obsolete}
    toolkit = (each.message for each in read_catalogue(OWN_CATALOGUES / "de.po") if each.message.text)
    messages += (each for each in toolkit if each in listed or not has_own)
    write_file(path, updated(entries, messages, lang))
    return path
