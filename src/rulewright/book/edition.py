"""One book: a game in a language, under house rules or none, with all that has been found out about it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from docutils import nodes

from rulewright.book.examples import read_examples
from rulewright.book.messages import messages_of
from rulewright.book.nodes import Content, link, link_to, paragraph, span
from rulewright.book.relations import check_traceability, headlines, rules_under
from rulewright.book.translation import Translation
from rulewright.book.working import work
from rulewright.lang.prose import pieces
from rulewright.lang.spec import Rule, Spec
from rulewright.pictures.position import lay_out
from rulewright.pictures.svg import draw
from rulewright.prove import Verdict, prove
from rulewright.run.codec import Json
from rulewright.run.moves import Move, encode_move
from rulewright.run.rules import Rules, State, rules_for
from rulewright.run.setup import Setup
from rulewright.run.words import Words


class Edition:
    def __init__(
        self,
        spec: Spec,
        params: Mapping[str, Json],
        readings: Mapping[str, str],
        lang: str,
        verdicts: Sequence[Verdict] | None = None,
        *,
        is_draft: bool = False,
        progress: Callable[[str], None] = lambda _: None,
    ) -> None:
        check_traceability(spec)
        self.spec, self.lang = spec, lang
        self.is_draft, self.progress = is_draft, progress
        self.setup = Setup(spec, params, readings)
        self.rules = rules_for(self.setup)
        #: The parameters that were asked for, and the readings that are not the default.
        self.params = {name: self.setup.params[name] for name in params}
        self.readings = {id: each for id, each in readings.items() if each != spec.rulings[id].default}
        examples = read_examples(spec)
        self.examples = [(each, work(spec, each, self.params, self.readings)) for each in examples]
        self.translation = Translation(spec, lang, messages_of(spec, examples))
        self.words = Words(self.setup, self.translation)
        self.say = self.words.say
        self.title = self.text("game", spec.title)
        # Last, so that nobody waits for proofs only to hear of a wrong example.
        if verdicts is None and not is_draft:
            verdicts = prove(spec, params, readings, progress=progress)
        self.verdicts = {each.theorem.id: each for each in verdicts or ()}

    def text(self, context: str, text: str, words: Words | None = None) -> str:
        """A text of the spec, translated, with its numbers and the readings in force filled in."""
        return "".join(piece for piece, _ in self._pieces(context, text, words or self.words))

    def paragraphs(self, context: str, text: str, words: Words | None = None) -> list[nodes.paragraph]:
        """The same for a page, where what a ruling has added is marked."""
        found: list[list[Content]] = [[]]
        for piece, ruling in self._pieces(context, text, words or self.words):
            for index, part in enumerate(piece.split("\n\n")):
                found += [[]] if index else []
                kind = "house-rule" if ruling in self.readings else "ruled"
                found[-1].append(span(part, kind=kind) if ruling else part)
        return [paragraph(each) for each in found if any(each)]

    def _pieces(self, context: str, text: str, words: Words) -> Iterator[tuple[str, str | None]]:
        setup = words.setup
        for piece, is_quoted in pieces(self.translation(text, context)):
            meaning = self.spec.placeholders.get(piece) if is_quoted else None
            if meaning is None:
                yield f"{{{piece}}}" if is_quoted else piece, None
            elif isinstance(meaning, str):
                reading = self.spec.rulings[meaning].readings[setup.readings[meaning]]
                yield self.text(f"reading {meaning}={reading.id}", reading.text, words), meaning
            else:
                data = setup.codec.encode(meaning.type, setup.interpreter.value(meaning))
                yield words.value(meaning.type, data), None

    @cached_property
    def chapters(self) -> dict[str, list[Rule]]:
        """The rules in playing order. A file with rules that `game(...)` does not list comes last."""
        chapters: dict[str, list[Rule]] = {name: [] for name in self.spec.chapters}
        for rule in self.spec.rules.values():
            chapters.setdefault(rule.chapter, []).append(rule)
        return chapters

    def chapter_title(self, name: str) -> str:
        chapter = self.spec.chapters.get(name)
        return self.text(f"chapter {name}", chapter.title) if chapter else self.say("Further rules")

    @cached_property
    def numbers(self) -> dict[str, str]:
        return {
            rule.id: f"{chapter}.{place}"
            for chapter, rules in enumerate(self.chapters.values(), 1)
            for place, rule in enumerate(rules, 1)
        }

    def rule_title(self, id: str) -> str:
        return self.text(f"rule {id}", self.spec.rules[id].title)

    def rule_link(self, id: str) -> link:
        return link_to(f"rule-{id}", f"{self.numbers[id]}\N{NO-BREAK SPACE}{self.rule_title(id)}")

    @cached_property
    def supports(self) -> dict[str, list[Rule]]:
        """The rules that each theorem rests on."""
        return {each.id: rules_under(self.spec, each) for each in headlines(self.spec)}

    def words_for(self, rules: Rules) -> Words:
        return self.words if rules is self.rules else Words(rules.setup, self.translation)

    def drawn(
        self, rules: Rules, state: State, title: str, against: tuple[Rules, State] | None = None
    ) -> str:
        words = self.words_for(rules)
        other = against and lay_out(*against, self.words_for(against[0]))
        return draw(lay_out(rules, state, words), words, title=title, against=other)

    def move(self, words: Words, move: Move) -> str:
        """For example "Player 2 – Reserving a cell: C4"."""
        action, data = self.spec.actions[move.action], encode_move(words.setup, move)
        args = ", ".join(words.value(each.type, data["args"][each.name]) for each in action.arguments)
        text = self.rule_title(action.rule) + (f": {args}" if args else "")
        return text if action.is_chance else f"{words.player(data['by'])} – {text}"
