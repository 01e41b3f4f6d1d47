"""One book: a game in a language, under house rules or none, with all that has been found out about it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from docutils import nodes

from rulewright.book.arguments import arguments_in_words
from rulewright.book.choices import Choices, chosen_at_table, in_words, value_of
from rulewright.book.examples import read_examples
from rulewright.book.glossary import Finder, Term, terms_of
from rulewright.book.messages import messages_of, title_of
from rulewright.book.nodes import Content, flat, link, link_to, paragraph, span
from rulewright.book.relations import check_traceability, headlines, rules_under
from rulewright.book.translation import Translation
from rulewright.book.working import work
from rulewright.compiler import rules_for
from rulewright.ir import nodes as ir
from rulewright.ir.prose import pieces
from rulewright.ir.spec import GAME_ENDS, NO_DEAD_END, Rule, Spec, Theorem
from rulewright.pictures.position import lay_out, rows_count_up
from rulewright.pictures.svg import draw
from rulewright.prove import Verdict, prove
from rulewright.semantics.codec import Json
from rulewright.semantics.moves import Move, encode_move
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.setup import Setup
from rulewright.semantics.words import Words
from rulewright.support.errors import RulewrightError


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
        self.translation = Translation(spec, lang, messages_of(spec, examples))
        self.words = Words(self.setup, self.translation, rows_count_up=rows_count_up(spec))
        self.say = self.words.say
        self.chosen_at_table = chosen_at_table(spec)
        self.choices = Choices(self.words, params)
        #: The parameters that were given a value which they would not have had, and which nobody chooses at the table.
        self.house_params = {
            name: value
            for name, value in self.params.items()
            if name not in self.chosen_at_table and self.is_changed(value_of(spec.parameters[name]))
        }
        self.examples = [(each, work(spec, each, self.house_params, self.readings)) for each in examples]
        self.terms = terms_of(spec)
        self.finder = Finder(self.terms, lang, self.translation)
        self.title = self.text("game", spec.title)
        # Last, so that nobody waits for proofs only to hear of a wrong example.
        if verdicts is None and not is_draft:
            verdicts = prove(spec, params, readings, progress=progress)
        self.verdicts = {each.theorem.id: each for each in verdicts or ()}

    @cached_property
    def usual_choices(self) -> Choices:
        """The games that the book would serve without house rules."""
        chosen = {name: value for name, value in self.params.items() if name in self.chosen_at_table}
        try:
            return Choices(self.words.for_setup(Setup(self.spec, chosen)), chosen)
        except RulewrightError:  # Only the house rules allow this choice.
            return Choices(self.words.for_setup(Setup(self.spec)), ())

    def is_changed(self, expr: ir.Expr) -> bool:
        """Whether the house rules give it another value, in any of the games that the book serves."""
        return self.choices.values(expr) != self.usual_choices.values(expr)

    def text(self, context: str, text: str, words: Words | None = None) -> str:
        """A text of the spec, translated, with its numbers and the readings in force filled in.

        The numbers are those of all the games that the book serves, or of the one that the `words` are for.
        """
        return "".join(piece for piece, _ in self._pieces(context, text, words))

    def paragraphs(
        self, context: str, text: str, words: Words | None = None, *, with_terms: bool = False
    ) -> list[nodes.paragraph]:
        """The same for a page, where what a ruling has added is marked, and terms may lead to the glossary."""
        found: list[list[Content]] = [[]]
        unlinked = set(self.terms if with_terms else ())
        for piece, ruling in self._pieces(context, text, words):
            for index, part in enumerate(piece.split("\n\n")):
                found += [[]] if index else []
                kind = "house-rule" if ruling in self.readings else "ruled"
                content = flat(self.linked(part, unlinked))
                found[-1] += [span(content, kind=kind)] if ruling else content
        return [paragraph(each) for each in found if each]

    def linked(self, text: str, unlinked: set[Term]) -> Iterator[Content]:
        """A text in which the first use of each of these terms is a link. They are taken out of the set."""
        for part, term in self.finder.split(text):
            yield link_to(term.id, part) if term and term in unlinked else part
            unlinked -= {term}

    def _pieces(self, context: str, text: str, words: Words | None) -> Iterator[tuple[str, str | None]]:
        parts = list(pieces(self.translation(text, context)))
        for at, (piece, is_quoted) in enumerate(parts):
            meaning = self.spec.placeholders.get(piece) if is_quoted else None
            if meaning is None:
                yield f"{{{piece}}}" if is_quoted else piece, None
            elif isinstance(meaning, str):
                reading = self.spec.rulings[meaning].readings[(words or self.words).setup.readings[meaning]]
                yield self.text(f"reading {meaning}={reading.id}", reading.text, words), meaning
            elif words:
                yield in_words(words, meaning), None
            else:
                value, remark = self.choices.stated(meaning)
                # In "{SIZE} by {SIZE}", one remark serves both.
                if not remark or (parts[at + 2 : at + 3] == [parts[at]] and "." not in parts[at + 1][0]):
                    yield value, None
                else:
                    yield (
                        f"{value}, {remark}" if parts[at - 1][0].endswith("(") else f"{value} ({remark})",
                        None,
                    )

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
    def claims(self) -> list[Theorem]:
        """The theorems that the book stands for. A game that may not end does not claim to, unless that is proved."""
        proved = {id for id, verdict in self.verdicts.items() if verdict.outcome == "proved"}
        return [each for each in headlines(self.spec) if each.id in proved or each.id not in self.spec.waived]

    def theorem_title(self, theorem: Theorem) -> str:
        general = {NO_DEAD_END: self.say("Play never gets stuck"), GAME_ENDS: self.say("Every game ends")}
        return general.get(theorem.id) or self.text(f"theorem {theorem.id}", title_of(theorem))

    def theorem_link(self, theorem: Theorem) -> link:
        return link_to(f"theorem-{theorem.id}", self.theorem_title(theorem))

    @cached_property
    def supports(self) -> dict[str, list[Rule]]:
        """The rules that each claim rests on."""
        return {each.id: rules_under(self.spec, each) for each in self.claims}

    def words_for(self, rules: Rules) -> Words:
        return self.words if rules is self.rules else self.words.for_setup(rules.setup)

    def drawn(
        self, rules: Rules, state: State, title: str, against: tuple[Rules, State] | None = None
    ) -> str:
        words = self.words_for(rules)
        other = against and lay_out(*against, self.words_for(against[0]))
        return draw(lay_out(rules, state, words), words, title=title, against=other)

    def move(self, words: Words, move: Move) -> str:
        """For example "Player 2 – Reserving a cell: C4"."""
        action, data = self.spec.actions[move.action], encode_move(words.setup, move)
        args = arguments_in_words(words, action, data["args"])
        text = self.rule_title(action.rule) + (f": {args}" if args else "")
        return text if action.is_chance else f"{words.player(data['by'])} – {text}"
