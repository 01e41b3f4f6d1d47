"""The captions of a game, made of the spec's own titles and sentences, so that no game needs any text for them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from docutils import nodes

from rulewright.book.bookkeeping import observed_variables, steering_variables
from rulewright.book.changes import Entry, described, named
from rulewright.book.edition import Edition
from rulewright.book.nodes import Content, folded, joined, link_to, paragraph, strong
from rulewright.book.tracing import Change, Event, Fact, Typed, Witness
from rulewright.ir import types
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import State
from rulewright.semantics.words import capitalised

#: A longer line is broken up, if that makes no more than so many lines.
_LONGEST_LINE, _MOST_LINES = 50, 8
_Item = TypeVar("_Item")


class Caption(NamedTuple):
    heading: nodes.paragraph
    #: What the move itself did.
    own: list[nodes.Element]
    #: What further rules made of it.
    consequences: list[nodes.Element]


class Narrator:
    def __init__(self, edition: Edition) -> None:
        self._edition, self._spec, self._words = edition, edition.spec, edition.words
        self._witness = Witness(edition.rules)
        self._steering, self._observed = steering_variables(edition.spec), observed_variables(edition.spec)

    def start(self) -> Caption:
        """The opening's own text says more than a list of all that it sets."""
        event = self._witness.start()
        heading = self._heading(self._edition.rule_title(event.rule), event.rule)
        consequences = self._consequences(event, self._edition.rules.opening())
        return Caption(heading, [self._sentences(event.rule)], list(consequences))

    def move(self, before: State, move: Move, after: State) -> Caption:
        event = self._witness.move(before, move)
        heading = self._heading(self._edition.move(self._words, move), event.rule)
        return Caption(heading, list(self._details(event)), list(self._consequences(event, after)))

    # Events

    def _heading(self, title: str, rule: str) -> nodes.paragraph:
        return paragraph(title, " (", link_to(f"rule-{rule}", self._edition.numbers[rule]), ")", kind="move")

    def _consequences(self, cause: Event, after: State) -> Iterator[nodes.Element]:
        winners, events = self._edition.rules.winners(after), list(cause.walk())[1:]
        # The rule that ends the game is news even if all that it changes is the phase.
        closing = list(filter(self._has_steered, events))[-1:] if winners is not None else []
        for event in events:
            if event in closing or self._has_mattered(event):
                about = ", ".join(self._names(_things(event.about)))
                yield paragraph(self._edition.rule_link(event.rule), about and f": {about}", kind="event")
                yield from list(self._details(event)) or [self._sentences(event.rule)]
            elif self._has_steered(event):
                # It has only passed play on, but other rules may have said to whom.
                yield from self._facts([each for each in event.facts if self._rule_of(each.name)])
        if winners is not None:
            yield from self._ending(after, winners)

    def _has_steered(self, event: Event) -> bool:
        return any(each.variable.name in self._steering for each in event.changes)

    def _has_mattered(self, event: Event) -> bool:
        """A rule that only calls others may have found nothing to do, so it counts only if it has facts to show."""
        return any(self._news(each.changes) for each in (event.walk() if event.facts else [event]))

    def _ending(self, state: State, winners: frozenset[int]) -> Iterator[nodes.Element]:
        words, rule = self._words, self._rule_of(self._spec.outcome)
        assert rule is not None
        yield paragraph(self._edition.rule_link(rule), kind="event")
        yield self._sentences(rule)
        yield from self._facts(self._witness.outcome(state))
        result = words.say("The game is over. Nobody has won.")
        if names := [words.player(words.players[each]) for each in sorted(winners)]:
            result = words.say("The game is over. Won by: {winners}.", winners=words.listed(names))
        yield paragraph(strong(result), kind="event")

    def _sentences(self, rule: str) -> nodes.paragraph:
        text = self._edition.text(f"rule {rule}", self._spec.rules[rule].text, self._words)
        return paragraph(text, kind="detail")

    def _details(self, event: Event) -> Iterator[nodes.Element]:
        news = self._news(event.changes)
        if news and self._is_done_by_parts(event):
            return
        yield from self._facts(event.facts)
        for change in news:
            yield from self._lines(*described(self._words, change))

    def _is_done_by_parts(self, event: Event) -> bool:
        """Whether a rule leaves all that can be seen to the rules that it calls, and only keeps the books."""

        def shows(event: Event) -> bool:
            return any(each.variable.name in self._observed for each in self._news(event.changes))

        return not shows(event) and any(each.is_part and shows(each) for each in event.consequences)

    def _news(self, changes: Sequence[Change]) -> list[Change]:
        """Beside a change that the players can see, the others are bookkeeping."""
        changes = [each for each in changes if each.variable.name not in self._steering]
        return [each for each in changes if each.variable.name in self._observed] or changes

    # Facts

    def _facts(self, facts: Sequence[Fact]) -> Iterator[nodes.Element]:
        for name, alike in _grouped(map(self._origin, facts), lambda each: each.name).items():
            if len(alike) > _MOST_LINES and all(each.result == (types.BOOL, False) for each in alike):
                text = self._words.say("no, in all {count} cases", count=len(alike))
                yield paragraph(self._label(name), f": {text}", kind="detail")
                continue
            grounds = [self._grounds(each) for each in alike] if len(alike) <= _MOST_LINES else []
            # A single number would only say the same in other words.
            if any(len(each) > 1 or self._rule_of(each[0].name) for each in grounds if each):
                yield paragraph(self._label(name), kind="detail")
                yield from map(self._explained, alike, grounds)
            else:
                yield from self._lines(self._label(name), [self._entry(each) for each in alike])

    def _origin(self, fact: Fact) -> Fact:
        """A rule that passes on the very things that another gives is an exception which did not apply."""
        if not isinstance(fact.result.type, types.MultisetType):
            return fact
        grounds = self._witness.grounds(fact)
        return next((it for it in grounds if (it.about, it.result) == (fact.about, fact.result)), fact)

    def _grounds(self, fact: Fact) -> list[Fact]:
        """The cells that were looked at on the way do not explain a number, nor do bare numbers explain a heap."""
        grounds = self._witness.grounds(fact)
        if isinstance(fact.result.type, types.MultisetType):
            return [each for each in grounds if each.name not in self._spec.variables]
        if fact.result.type != types.INT:
            return grounds
        return [
            each for each in grounds if not isinstance(each.result.type, types.GridType | types.PlaceType)
        ]

    def _explained(self, fact: Fact, grounds: Sequence[Fact]) -> nodes.paragraph:
        """For example "Player 1: 12 + 20 − 9 = 23 (6.3 What a business counts – fish: 12; fuel: 20 · Money: 9)"."""
        keys, result = self._entry(fact)
        reasons = []
        for name, alike in _grouped(grounds, lambda each: each.name).items():
            shared = [key for key in fact.about if all(key in each.about for each in alike)]
            reasons.append([self._label(name), self._run_on([self._entry(each, shared) for each in alike])])
        statement = _stated(Entry(keys, _sum(fact, grounds) + result))
        return paragraph(
            statement, [" (", joined(reasons, " · "), ")"] if reasons else None, kind="detail part"
        )

    def _entry(self, fact: Fact, known: Sequence[Typed] = ()) -> Entry:
        """To name the things that a rule is true of says that it is."""
        keys = self._names(each for each in _things(fact.about) or fact.about if each not in known)
        return Entry(
            keys, "" if keys and fact.result == (types.BOOL, True) else named(self._words, *fact.result)
        )

    def _label(self, name: str) -> Content:
        rule = self._rule_of(name)
        return self._edition.rule_link(rule) if rule else capitalised(self._words.term(name))

    def _rule_of(self, name: str) -> str | None:
        return self._spec.definitions[name].rule if name in self._spec.definitions else None

    def _names(self, values: Iterable[Typed]) -> tuple[str, ...]:
        return tuple(named(self._words, *each) for each in values)

    # Lines

    def _lines(self, label: Content, entries: Sequence[Entry]) -> Iterator[nodes.Element]:
        """One line or, if that would be long, a line for each first key. Many entries are folded away."""
        text, groups = self._run_on(entries), _grouped(entries, lambda each: "".join(each.keys[:1]))
        is_list = all(len(each.keys) == 1 and not each.text for each in entries)
        if is_list or len(text) <= _LONGEST_LINE or not 1 < len(groups) <= _MOST_LINES:
            yield paragraph(label, text, kind="detail")
            return
        yield paragraph(label, kind="detail")
        lines = [
            paragraph(
                first, self._run_on([Entry(keys[1:], text) for keys, text in group]), kind="detail part"
            )
            for first, group in groups.items()
        ]
        yield from lines if len(entries) <= _MOST_LINES else [folded(self._words.say("Details"), lines)]

    def _run_on(self, entries: Sequence[Entry]) -> str:
        """What follows a label: ": 8", ": C4 and D5", or " – Harbour 1, cloth: 8; dye: 5; Harbour 2, fur: 3"."""
        words = self._words
        if all(len(each.keys) + bool(each.text) == 1 for each in entries):
            return f": {words.listed(words.cut([_stated(each) for each in entries]))}"
        texts, previous = [], None
        for keys, text in entries:
            texts.append(_stated(Entry(keys[-1:] if text and keys[:-1] == previous else keys, text)))
            previous = keys[:-1]
        return f" – {'; '.join(words.cut(texts))}"


def _things(about: Sequence[Typed]) -> list[Typed]:
    """The arguments that say who or what is meant. A bare number or set would mean nothing to the reader."""
    return [each for each in about if types.is_finite(each.type)]


def _stated(entry: Entry) -> str:
    return ": ".join(filter(None, (", ".join(entry.keys), entry.text)))


def _sum(fact: Fact, grounds: Sequence[Fact]) -> str:
    """What stands before a number that is the sum of its grounds, such as "12 + 20 − 9 = "."""
    if len(grounds) < 2 or any(each.result.type != types.INT for each in (fact, *grounds)):
        return ""
    terms = [(-1 if each.counts_against else 1, each.result.value) for each in grounds]
    if sum(sign * number for sign, number in terms) != fact.result.value or any(
        each.is_compared for each in grounds
    ):
        return ""
    text = " ".join(f"{'−' if sign * (number or 1) < 0 else '+'} {abs(number)}" for sign, number in terms)
    return f"{text.removeprefix('+ ')} = "


def _grouped(items: Iterable[_Item], key: Callable[[_Item], str]) -> dict[str, list[_Item]]:
    groups: dict[str, list[_Item]] = {}
    for each in items:
        groups.setdefault(key(each), []).append(each)
    return groups
