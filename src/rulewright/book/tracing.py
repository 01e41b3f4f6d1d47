"""What a move brought about: the rules that it ran, what each changed, and the facts that decided it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from rulewright.book.bookkeeping import described_numbers
from rulewright.ir import nodes as ir
from rulewright.ir import types
from rulewright.ir.analysis import body_of, callee, playing_functions, reach
from rulewright.ir.spec import Spec, StateVariable
from rulewright.ir.types import Type
from rulewright.semantics.interpreter import Frame, Interpreter, Value, Values
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Rules, State

_COMPARISONS = ("eq", "ne", "lt", "le", "gt", "ge")
#: The value at which each of these stops at the operand that settles it.
_SETTLED_BY = {"or": True, "any": True, "and": False, "all": False}


class Typed(NamedTuple):
    type: Type
    value: Value


@dataclass(frozen=True)
class Fact:
    """The value of a definition for some arguments, or a number that a variable holds under some keys."""

    name: str
    about: tuple[Typed, ...]
    result: Typed
    now: Values = field(compare=False)
    #: Whether it was subtracted or negated.
    counts_against: bool = field(default=False, compare=False)
    is_compared: bool = field(default=False, compare=False)


class Change(NamedTuple):
    variable: StateVariable
    before: Value
    after: Value


@dataclass
class Event:
    """A rule at work. What a helper does counts as done by the rule that called it."""

    rule: str
    about: tuple[Typed, ...] = ()
    facts: list[Fact] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    consequences: list["Event"] = field(default_factory=list)
    #: Whether its cause called it outright, as a part of its own work, and not with `then`.
    is_part: bool = False

    def walk(self) -> Iterator["Event"]:
        yield self
        for each in self.consequences:
            yield from each.walk()


class Witness(Interpreter):
    """Follows a move. Of the facts that are asked, it keeps those on which the answer rests."""

    def __init__(self, rules: Rules) -> None:
        spec, plain = rules.spec, rules.setup.interpreter
        super().__init__(spec, plain.parameters, rules.setup.readings)
        self._rules = rules
        self._named = {each.name for each in spec.definitions.values() if each.rule}
        self._named.update(described_numbers(spec))
        # Whoever fails the outcome's own conditions has lost, and the reader wants to know by how much.
        choosing = body_of(spec, *(each for each in playing_functions(spec) if each != spec.outcome))
        self._filters = {id(each.where) for each in ir.walk(*choosing) if isinstance(each, ir.Fold)}
        self._has_grounds = set(filter(self._asks_facts, self._named))
        self._facts: list[Fact] = []
        #: Where the facts of the expression that was evaluated last begin.
        self._latest = 0
        self._notes_numbers = False
        self._event = Event("")
        self._booked: list[Value] = []
        #: The event that set off each step still to come, by the `id` of the step's arguments.
        self._causes: dict[int, Event] = {}
        self._depth = 0
        self._packed: tuple[Values, State] = (), ()

    def start(self) -> Event:
        self._event = root = Event("")
        self.opening()
        return root.consequences[0]

    def move(self, state: State, move: Move) -> Event:
        self._event = root = Event("")
        self.step(self.spec.actions[move.action].effect, move.values, self._rules.values(state))
        return root.consequences[0]

    def outcome(self, state: State) -> list[Fact]:
        return self._asked_by(self.spec.outcome, (), self._rules.values(state))

    def grounds(self, fact: Fact) -> list[Fact]:
        """The facts from which a fact follows."""
        if fact.name not in self._has_grounds:
            return []
        return self._asked_by(fact.name, [each.value for each in fact.about], fact.now)

    def _asked_by(self, function: str, args: Sequence[Value], now: Values) -> list[Fact]:
        self._facts, self._notes_numbers = [], True
        super().call(function, args, now)
        self._notes_numbers = False
        return self._taken()

    def _asks_facts(self, function: str) -> bool:
        nodes = reach(self.spec, *body_of(self.spec, function))
        return any(callee(each) in self._named or _path_to_number(each) for each in nodes)

    def _taken(self) -> list[Fact]:
        facts, self._facts = self._facts, []
        return list(dict.fromkeys(each for each in facts if _is_telling(self.spec, each)))

    # Effects

    def step(self, effect: str, args: Sequence[Value], now: Values) -> Values:
        self._event, self._booked = self._causes.pop(id(args), self._event), list(now)
        return super().step(effect, args, now)

    def perform(
        self,
        effect: str,
        args: Sequence[Value],
        now: Values,
        after: list[Value],
        later: list[tuple[str, list[Value]]],
    ) -> None:
        found, caller, waiting = self.spec.effects[effect], self._event, len(later)
        self._book(after)
        if found.rule:
            self._event = Event(found.rule, _typed(found.parameters, args), is_part=self._depth > 0)
            caller.consequences.append(self._event)
        self._depth += 1
        super().perform(effect, args, now, after, later)
        self._depth -= 1
        self._book(after)
        for _, its_args in later[waiting:]:
            self._causes.setdefault(id(its_args), self._event)
        self._event = caller

    def _book(self, after: list[Value]) -> None:
        """Put all that has happened since the last time down to the present event."""
        changes = map(Change, self.spec.variables.values(), self._booked, after)
        self._event.changes += (each for each in changes if each.before != each.after)
        self._event.facts += (each for each in self._taken() if each not in self._event.facts)
        self._booked = list(after)

    # Expressions

    def call(self, function: str, args: Sequence[Value] = (), now: Values = (), after: Values = ()) -> Value:
        if function in self.spec.constants:
            return self._rules.setup.interpreter.call(function)
        if function not in self._named or not now:
            return super().call(function, args, now, after)
        # A rule may be asked of every cell, so the compiled rules answer. `grounds` looks into the few that matter.
        if self._packed[0] is not now:
            self._packed = now, self._rules.state_of(now)
        found, data = self.spec.definitions[function], self._rules.evaluate(function, self._packed[1], *args)
        value = self._rules.setup.codec.decode(found.body.type, data, function)
        self._facts.append(Fact(function, _typed(found.parameters, args), Typed(found.body.type, value), now))
        return value

    def value(self, expr: ir.Expr, frame: Frame = Frame({})) -> Value:  # noqa: B008
        if isinstance(expr, ir.Supposing):  # None of it happens.
            return self._rules.setup.interpreter.value(expr, frame)
        first = len(self._facts)
        value = super().value(expr, frame)
        if len(self._facts) > first:
            self._facts[first:] = self._deciding(
                expr, value, self._facts[first : self._latest], self._facts[self._latest :]
            )
        if self._notes_numbers and (path := _path_to_number(expr)):
            name, keys = path
            about = tuple(Typed(key.type, self.value(key, frame)) for key in keys)
            self._facts.append(Fact(name, about, Typed(expr.type, value), frame.now))
        self._latest = first
        return value

    def _deciding(self, expr: ir.Expr, value: Value, earlier: list[Fact], last: list[Fact]) -> list[Fact]:
        """The facts on which a value rests, among those of its last operand and those of the earlier ones."""
        if not value and id(expr) in self._filters:
            return []
        kind = expr.operator if isinstance(expr, ir.Op) else expr.kind if isinstance(expr, ir.Fold) else ""
        if kind in _SETTLED_BY and value == _SETTLED_BY[kind]:
            return last
        if kind in ("not", "sub"):
            return earlier + [replace(each, counts_against=not each.counts_against) for each in last]
        if kind in _COMPARISONS:
            # "Nobody beats this player" also compares the player with themselves, which decides nothing.
            return [] if earlier == last else [replace(each, is_compared=True) for each in earlier + last]
        return earlier + last


def _typed(parameters: Sequence[ir.Local], args: Sequence[Value]) -> tuple[Typed, ...]:
    return tuple(Typed(each.type, arg) for each, arg in zip(parameters, args, strict=True))


def _path_to_number(node: ir.Node) -> tuple[str, list[ir.Expr]] | None:
    """The variable and the keys of an expression such as `now.money[seat]`."""
    if not isinstance(node, ir.Expr) or types.required(node.type) != types.INT:
        return None
    keys: list[ir.Expr] = []
    while isinstance(node, ir.Op) and node.operator == "get":
        node, key = node.args
        keys.insert(0, key)
    return (node.name, keys) if isinstance(node, ir.Variable) else None


def _is_telling(spec: Spec, fact: Fact) -> bool:
    """Most rules are false or 0 of most things. That is news only where it was looked for, or is a player's total."""
    type, value = fact.result
    if type == types.BOOL:
        return bool(value) != fact.counts_against
    if types.required(type) == types.INT and value == 0:
        return fact.is_compared or all(each.type == spec.players for each in fact.about)
    return value not in (None, (), frozenset())
