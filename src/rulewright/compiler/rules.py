"""`Rules` on native code."""

import marshal
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

from rulewright.compiler import memory
from rulewright.compiler.builds import Build
from rulewright.compiler.layout import Overflow, members
from rulewright.compiler.memory import IS_LEGAL
from rulewright.compiler.settings import settings_of
from rulewright.ir.source import SpecError
from rulewright.ir.spec import Action, Guard, Spec, Theorem
from rulewright.semantics.codec import Json
from rulewright.semantics.interpreter import Value, Values
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Checker, Rules, State, has_many_numbers
from rulewright.semantics.setup import Setup
from rulewright.support.lazy import Lazy


class NativeRules(Rules):
    """A state is the bytes of its words or, if it does not fit them, the interpreter's values.

    Whatever raises `Overflow` is asked of the interpreter instead.
    """

    def __init__(self, setup: Setup, build: Build, settings: bytes = b"") -> None:
        super().__init__(setup)
        self.build, self.settings = build, settings
        self._json = Lazy(self._marshalled, limit=5000)
        # Searches and tests ask about one state several times over.
        self._winners = Lazy(self._find_winners, limit=200)
        self._legal = Lazy(super().legal_moves, limit=8)
        self._broken = Lazy(self._find_broken_guards, limit=200)

    def __reduce__(self) -> tuple[object, tuple[Setup]]:
        return rules_for, (self.setup,)

    def values(self, state: State) -> Values:
        return self.build.unpack(state) if isinstance(state, bytes) else super().values(state)

    def state_of(self, values: Values) -> State:
        try:
            return self.build.pack(values)
        except Overflow:
            return values

    def opening(self) -> State:
        return self._opening

    def winners(self, state: State) -> frozenset[int] | None:
        return self._winners[state]

    def legal_moves(self, state: State) -> list[Move]:
        return list(self._legal[state])

    def lister(self, *actions: Action) -> Callable[[State], list[Move]]:
        (listing, count), otherwise = self.build.rows_of(actions), super().lister(*actions)
        machine, size = self.build.machine, 8 * listing.row_width
        has_families = any(each.is_wide or has_many_numbers(each) for each in actions)

        def listed(state: State) -> list[Move]:
            try:
                with machine.lock:
                    rows = int.from_bytes(count.ask(self.settings, state), "little")
                    table = machine.memory[memory.ROWS : memory.ROWS + rows * size]
                    if not has_families:
                        return listing.moves(table) if rows else []
                    groups = listing.by_action(table)
                    return [move for action, moves in groups for move in self.gathered(action, state, moves)]
            except Overflow:
                return otherwise(state)

        return listed

    def broken_guards(self, state: State, move: Move) -> list[Guard]:
        return list(self._broken[state, move])

    def apply(self, state: State, move: Move) -> State:
        build = self.build
        try:
            return build.state_after[self.spec.actions[move.action].effect].ask(
                self.settings, state, build.packed[move]
            )
        except Overflow:
            return super().apply(state, move)

    def odds(self, state: State, move: Move) -> int:
        try:
            odds = self.build.odds[move.action].ask(self.settings, state, self.build.packed[move])
        except Overflow:
            return super().odds(state, move)
        return int.from_bytes(odds, "little", signed=True)

    def evaluate(self, function: str, state: State, *args: Value, after: State | None = None) -> Json:
        build, parameters = self.build, self.spec.definitions[function].parameters
        try:
            packed = build.layout.row_packer([each.type for each in parameters])(args) if args else b""
            answer = build.value_of[function].ask(self.settings, state, packed, after or b"")
        except Overflow:
            return super().evaluate(function, state, *args, after=after)
        return marshal.loads(self._json[function, answer])

    def checker(self, claims: Sequence[Theorem]) -> Checker:
        otherwise, question = super().checker(claims), self.build.broken_claims[tuple(claims)]

        def broken(state: State, after: State | None = None) -> list[Theorem]:
            try:
                found = int.from_bytes(question.ask(self.settings, state, b"", after or b""), "little")
            except Overflow:
                return otherwise(state, after)
            return [claims[position] for position in members(found)] if found else []

        return broken if claims else otherwise

    def opening_points(self) -> int:
        if not self.setup.start:
            with suppress(Overflow):
                points = self.build.opening_points.ask(self.settings, self._blank, wanted=1 << IS_LEGAL)
                return int.from_bytes(points, "little")
        return super().opening_points()

    def points(self, state: State, move: Move) -> int:
        build, wanted = self.build, (self.refusal(state, move) is None) << IS_LEGAL
        try:
            points = build.points[move.action].ask(self.settings, state, build.packed[move], wanted=wanted)
        except Overflow:
            return super().points(state, move)
        return int.from_bytes(points, "little")

    @cached_property
    def unpack_winners(self) -> Callable[[bytes], frozenset[int] | None]:
        return lru_cache(256)(self.build.layout.unpacker(self.spec.definitions[self.spec.outcome].body.type))

    @cached_property
    def _blank(self) -> State:
        return self.state_of(self._interpreter.blank_state())

    @cached_property
    def _opening(self) -> State:
        if not self.setup.start:
            with suppress(Overflow):
                return self.build.state_after[self.spec.opening].ask(self.settings, self._blank)
        return super().opening()

    def _marshalled(self, answer: tuple[str, bytes]) -> bytes:
        """Most observables are as they were a move ago. Each caller gets a copy, which it may change."""
        type = self.spec.definitions[answer[0]].body.type
        return marshal.dumps(self.setup.codec.encode(type, self.build.layout.unpacker(type)(answer[1])))

    def _find_winners(self, state: State) -> frozenset[int] | None:
        try:
            return self.unpack_winners(self.build.value_of[self.spec.outcome].ask(self.settings, state))
        except Overflow:
            return super().winners(state)

    def _find_broken_guards(self, turn: tuple[State, Move]) -> list[Guard]:
        (state, move), build = turn, self.build
        try:
            broken = build.broken_guards[move.action].ask(self.settings, state, build.packed[move])
        except Overflow:
            return super().broken_guards(state, move)
        return list(
            map(self.spec.actions[move.action].guards.__getitem__, members(int.from_bytes(broken, "little")))
        )


@lru_cache(maxsize=64)
def rules_for(setup: Setup) -> Rules:
    """Fast rules that are soon ready, for setups whose types are alike share their code.

    Equal setups get the same object, as long as they keep coming.
    """
    settings, interpreter = settings_of(setup.spec), setup.interpreter
    try:
        alike = _builds(setup.spec, settings.sizes(interpreter))
        if not alike:
            alike.append(Build(interpreter, settings.formulas))
        return NativeRules(setup, alike[0], settings.packed(interpreter, alike[0].layout))
    except (Overflow, SpecError):  # It may be about a setting that play never reads.
        return tuned_rules(setup)


@lru_cache(maxsize=8)
def tuned_rules(setup: Setup) -> Rules:
    """The fastest rules, for long work on one setup. All its parameters and readings are folded into the code."""
    try:
        return NativeRules(setup, Build(setup.interpreter))
    except Overflow:
        return Rules(setup)


@lru_cache(maxsize=32)
def _builds(spec: Spec, sizes: Hashable) -> list[Build]:
    """The first setup that comes makes the build for all."""
    return []
