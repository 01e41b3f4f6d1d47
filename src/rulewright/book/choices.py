"""What the players choose at the table, such as their number, and how the game's values depend on it."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from rulewright.ir import nodes as ir
from rulewright.ir.spec import Parameter, Spec
from rulewright.ir.types import INT, BoolType, EnumType, IndexType, IntType, MapType, Type
from rulewright.prove.cases import parameters_in, parameters_sizing, values_of
from rulewright.semantics.codec import Json
from rulewright.semantics.setup import Setup
from rulewright.semantics.words import Words
from rulewright.support.errors import RulewrightError

#: The most games for which a value is given, side by side.
MOST_CASES = 10
#: The most characters that those values may take up in a sentence.
_ROOM = 120


def player_count(spec: Spec) -> str | None:
    """The parameter that is the number of players. It need not size their type, if some seats stay empty."""
    count = spec.players.count if isinstance(spec.players, IndexType) else None
    while isinstance(count, ir.Call) and not count.args:
        count = spec.definitions[count.function].body
    if isinstance(count, ir.ParameterValue):
        return count.name
    named = spec.parameters.get("players")
    return named.name if named and named.type == INT else None


def chosen_at_table(spec: Spec) -> list[str]:
    seating = {player_count(spec), *parameters_sizing(spec, spec.players)}
    return [name for name, each in spec.parameters.items() if each.at_table or name in seating]


def value_of(parameter: Parameter) -> ir.Expr:
    return ir.ParameterValue(parameter.span, parameter.type, parameter.name)


def evaluated(setup: Setup, expr: ir.Expr) -> Json:
    return setup.codec.encode(expr.type, setup.interpreter.value(expr))


def in_words(words: Words, expr: ir.Expr) -> str:
    return words.value(expr.type, evaluated(words.setup, expr))


def setting(words: Words, name: str, value: str) -> str:
    """For example "2/3 players", or "size = 5"."""
    if name != player_count(words.setup.spec):
        return f"{words.term(name)} = " + (f"({value})" if " " in value else value)
    return words.say("1 player") if value == "1" else words.say("{count} players", count=value)


def settings(words: Words, names: Collection[str]) -> str:
    """The values that these parameters have in one game."""
    parameters = (each for name, each in words.setup.spec.parameters.items() if name in names)
    return ", ".join(setting(words, each.name, in_words(words, value_of(each))) for each in parameters)


def either(words: Words, options: Sequence[str]) -> str:
    *first, last = options
    return words.say("{items} or {last}", items=", ".join(first), last=last) if first else last


def declared_range(words: Words, type: Type) -> str:
    """The values that a parameter's type allows."""
    say = words.say

    def limit(expr: ir.Expr) -> str:
        names = [words.term(name) for name in sorted(parameters_in(words.setup.spec, expr))]
        return say("a limit set by {names}", names=words.listed(names)) if names else in_words(words, expr)

    match type:
        case IntType(ir.Expr() as low, ir.Expr() as high):
            return say("{low} to {high}", low=limit(low), high=limit(high))
        case IntType(ir.Expr() as low, None):
            return say("{low} or more", low=limit(low))
        case IntType(None, ir.Expr() as high):
            return say("at most {high}", high=limit(high))
        case BoolType() | EnumType():
            return either(words, [words.value(type, each) for each in words.domain(type)])
        case MapType(item=IntType() | BoolType() | EnumType() as item):
            return say("{range} each", range=declared_range(words, item))
    return say("any that the rules allow")


class Variation(NamedTuple):
    """The choices that a value depends on, and a game for each way to make them, as far as there is room."""

    names: tuple[str, ...]
    games: tuple[Words, ...]


class Choices:
    """The games that one book serves: those with the `given` parameters, and any choice of the open ones."""

    def __init__(self, words: Words, given: Collection[str]) -> None:
        self.words, self.spec = words, words.setup.spec
        self.given = {name: words.setup.params[name] for name in given}
        self.open = [name for name in chosen_at_table(self.spec) if name not in given]
        self._games = cache(self._find_games)

    def variation(self, expr: ir.Expr) -> Variation:
        found = parameters_in(self.spec, expr)
        for name, parameter in reversed(self.spec.parameters.items()):
            if name in found and name not in (*self.given, *self.open):
                found |= parameters_in(self.spec, parameter.default)
        names = tuple(name for name in self.open if name in found)
        games = self._games(names)
        first, *others = (evaluated(each.setup, expr) for each in games)
        is_listed = all(len({str(each.setup.params[name]) for each in games}) > 1 for name in names)
        if is_listed and all(each == first for each in others):
            return Variation((), (self.words,))
        return Variation(names, games)

    def _find_games(self, names: tuple[str, ...]) -> tuple[Words, ...]:
        """A parameter with too many values keeps its default."""
        found = [(self.given, self.words.setup)]
        for name in names:
            more = [params | {name: each} for params, setup in found for each in _few_values(setup, name)]
            if 0 < len(more) <= MOST_CASES:
                found = self._allowed(more)
        return tuple(self.words.for_setup(setup) for _, setup in found)

    def _allowed(self, candidates: list[dict[str, Json]]) -> list[tuple[dict[str, Json], Setup]]:
        found = []
        for params in candidates:
            with suppress(RulewrightError):
                found.append((params, Setup(self.spec, params, self.words.setup.readings)))
        return found

    def options(self, name: str) -> str:
        """What may be chosen: "2 to 5", or "2 or 4"."""
        say, parameter = self.words.say, self.spec.parameters[name]
        if name not in self.open:
            return in_words(self.words, value_of(parameter))
        if not _few_values(self.words.setup, name):
            return declared_range(self.words, parameter.type)
        games = self._games((name,))
        values = [in_words(each, value_of(parameter)) for each in games]
        if values[2:] and parameter.type == INT and _step([each.setup.params[name] for each in games]) == 1:
            return say("{low} to {high}", low=values[0], high=values[-1])
        return either(self.words, values)

    def stated(self, expr: ir.Expr) -> tuple[str, str]:
        """A value as a sentence gives it, and a remark on how to read that: "8/10/12" and "for 2/3/4 players"."""
        say = self.words.say
        if isinstance(expr, ir.ParameterValue) and expr.name in self.open:
            if expr.name == player_count(self.spec):
                return self.options(expr.name), say("the number of players")
            usual, remark = self.stated(self.spec.parameters[expr.name].default)
            agreed = say("or as agreed: {options}", options=self.options(expr.name))
            return usual, "; ".join(filter(None, [remark, agreed]))
        names, games = self.variation(expr)
        values = [in_words(each, expr) for each in games]
        if not names:
            return values[0], ""
        if len(names) == 1 and len(games) > 1 and all(len(each.split()) == 1 for each in values):
            keys = "/".join(in_words(each, value_of(self.spec.parameters[names[0]])) for each in games)
            remark = say("for {settings}", settings=setting(self.words, names[0], keys))
            return "/".join(values), ": ".join(filter(None, [remark, self._formula(expr, names[0], games)]))
        remarks = [say("for {settings}", settings=settings(each, names)) for each in games]
        *first, _ = (f"{value} ({remark})" for value, remark in zip(values, remarks, strict=True))
        if first and self.fits_a_sentence(expr):
            return either(self.words, [*first, values[-1]]), remarks[-1]
        return in_words(self.words, expr), say("for {settings}", settings=settings(self.words, names))

    def fits_a_sentence(self, expr: ir.Expr) -> bool:
        return sum(len(in_words(each, expr)) for each in self.variation(expr).games) <= _ROOM

    def phrase(self, expr: ir.Expr) -> str:
        """The same for a list, where a title has said what the value is."""
        value, remark = self.stated(expr)
        is_count = isinstance(expr, ir.ParameterValue) and expr.name == player_count(self.spec)
        return f"{value} ({remark})" if remark and not is_count else value

    def values(self, expr: ir.Expr) -> list[Json]:
        """In each game that differs in it. For an open choice, those of its default follow."""
        found = [evaluated(each.setup, expr) for each in self.variation(expr).games]
        if isinstance(expr, ir.ParameterValue) and expr.name in self.open:
            found += self.values(self.spec.parameters[expr.name].default)
        return found

    def _formula(self, expr: ir.Expr, name: str, games: Sequence[Words]) -> str:
        """In words, if each further player adds the same. Any two numbers would fit, so that takes three."""
        if expr.type != INT or name != player_count(self.spec) or len(games) < 3:
            return ""
        counts, values = zip(
            *((it.setup.params[name], evaluated(it.setup, expr)) for it in games), strict=True
        )
        if _step(counts) != 1 or not (each := _step(values)):
            return ""
        say, base = self.words.say, values[0] - each * counts[0]
        if each < 0:
            return say("{base} minus {each} per player", base=base, each=-each)
        part = say("the number of players") if each == 1 else say("{each} per player", each=each)
        if base < 0:
            return say("{part}, minus {base}", part=part, base=-base)
        return say("{part}, plus {base}", part=part, base=base) if base else part


def _few_values(setup: Setup, name: str) -> list[Json]:
    """Empty if there are too many to show."""
    values, type = values_of(setup.spec, name, setup.interpreter), setup.spec.parameters[name].type
    return [] if values[MOST_CASES:] else [setup.codec.encode(type, each) for each in values]


def _step(numbers: Sequence[int]) -> int | None:
    """The difference between each number and the next, if it is always the same."""
    steps = {later - earlier for earlier, later in pairwise(numbers)}
    return steps.pop() if len(steps) == 1 else None
