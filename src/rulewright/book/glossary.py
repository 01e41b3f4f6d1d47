"""The game's terms, and where a sentence uses them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rulewright.ir import types
from rulewright.ir.analysis import playing_functions
from rulewright.ir.spec import Spec
from rulewright.semantics.words import Translate, capitalised, spaced

#: The endings of regular nouns. In other languages, a term has only the forms that are listed.
_ENDINGS = {"en": "s|es", "de": "e|en|n|s|es|er|ern"}
_COLLECTIONS = (types.SetType, types.MultisetType, types.MapType, types.ListType)


class Term(NamedTuple):
    #: The word, and after it any irregular forms, with commas between them.
    forms: str
    text: str
    #: Where a translation has the text.
    context: str
    #: And the forms. A name of the spec is translated once, for all its uses.
    forms_context: str

    @property
    def id(self) -> str:
        return "term-" + re.sub(r"\W+", "-", forms_of(self.forms)[0].lower())


def forms_of(listed: str) -> list[str]:
    return re.split(r"\s*,\s*", listed.strip(" ,"))


def described_names(spec: Spec) -> dict[str, str]:
    """The types, variables and helper definitions that have a docstring."""
    playing = set(playing_functions(spec)) - {*spec.observables.values()}
    helpers = [each for each in spec.definitions.values() if each.name in playing and not each.rule]
    named = [each for each in spec.types.values() if isinstance(each, types.Named)]
    groups = (named, spec.variables.values(), helpers)
    return {each.name: each.text for group in groups for each in group if each.text}


def terms_of(spec: Spec) -> list[Term]:
    """Those that the spec declares, or else the described names that its rules use as words."""
    contexts = {forms: f"glossary {forms_of(forms)[0]}" for forms in spec.glossary}
    terms = [Term(forms, spec.glossary[forms], context, context) for forms, context in contexts.items()]
    if not terms:
        # A variable with a single value says how things stand, as `turn` does, and not what the word means.
        single = {name for name, each in spec.variables.items() if not isinstance(each.type, _COLLECTIONS)}
        names = [
            Term(spaced(name), text, f"glossary {name}", "term")
            for name, text in described_names(spec).items()
            if name not in single
        ]
        finder = Finder(names, "en", lambda text, _: text)
        used = {term for rule in spec.rules.values() for _, term in finder.split(rule.text)}
        terms = [each for each in names if each in used]
    return list({each.id: each for each in terms}.values())


class Finder:
    """Finds terms in the sentences of one language."""

    def __init__(self, terms: Iterable[Term], lang: str, translate: Translate) -> None:
        lang = lang.partition("_")[0]
        forms = [
            (form, each)
            for each in terms
            for form in forms_of(translate(each.forms, each.forms_context))
            if form
        ]
        # Of "road" and "road tile", the longer is meant.
        self._forms = sorted(forms, key=lambda each: -len(each[0]))
        # Only its capital tells the German noun "Waren" from the verb "waren".
        spelt = _with_its_capitals if lang == "de" else lambda form: f"(?i:{re.escape(form)})"
        either = "|".join(f"({spelt(form)})" for form, _ in self._forms) or "(?!)"
        self._pattern = re.compile(rf"(?<!\w)(?:{either})(?:{_ENDINGS.get(lang, '')})?(?!\w)")

    def split(self, text: str) -> Iterator[tuple[str, Term | None]]:
        """The parts of a text, each with the term that it is."""
        start = 0
        for match in self._pattern.finditer(text):
            assert match.lastindex
            yield text[start : match.start()], None
            yield match[0], self._forms[match.lastindex - 1][1]
            start = match.end()
        yield text[start:], None


def _with_its_capitals(form: str) -> str:
    return f"(?:{re.escape(form)}|{re.escape(capitalised(form))})"
