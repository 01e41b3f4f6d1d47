"""`Rules` on native code. Each unit is compiled when it is first needed."""

import marshal
import struct
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain

from rulewright.compiler import algebra as a
from rulewright.compiler import memory
from rulewright.compiler.calls import Call, Lazy
from rulewright.compiler.layout import Overflow, Shape, mask_of, mask_width, members
from rulewright.compiler.listing import Listing
from rulewright.compiler.lowering import Lowering
from rulewright.compiler.machine import shared_machine
from rulewright.compiler.terms import FALSE, ONE, Term, constant, number, stored
from rulewright.compiler.units import Steps, Unit, answering
from rulewright.ir.spec import Action, Guard, Theorem
from rulewright.semantics.codec import Json
from rulewright.semantics.interpreter import Value, Values
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import Checker, Rules, State
from rulewright.semantics.setup import Setup


class NativeRules(Rules):
    """A state is the bytes of its words or, if it does not fit them, the interpreter's values.

    Whatever raises `Overflow` is asked of the interpreter instead.
    """

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.lowering = Lowering(setup.interpreter)
        self.steps, self.machine = Steps(self.lowering), shared_machine()
        self.listing = Listing(self.lowering, list(self.spec.actions.values()))
        layout, variables = self.lowering.layout, [each.type for each in self.spec.variables.values()]
        self._pack, self._unpack = layout.row_packer(variables), layout.row_unpacker(variables)
        self.state_size = 8 * self.lowering.state_width
        #: The words of each move's actor and arguments.
        self.packed = Lazy(self._pack_move, limit=50_000)
        self._steps = Lazy[str, Call](
            lambda effect: self._call(partial(self.steps.of, effect), memory.NOW, self.state_size)
        )
        self._guards = Lazy[str, Call](
            lambda name: self.asking(partial(self._broken, self.spec.actions[name]))
        )
        self._odds = Lazy[str, Call](lambda name: self.asking(partial(self._weight, self.spec.actions[name])))
        self._definitions = Lazy[str, Call](lambda name: self.asking(partial(self._definition, name)))
        self._claims = Lazy[tuple[Theorem, ...], Call](
            lambda claims: self.asking(partial(self.failing, claims))
        )
        self._json = Lazy(self._marshalled, limit=10_000)
        # Searches and tests ask about one state several times over.
        self._winners = Lazy(self._find_winners, limit=1000)
        self._legal = Lazy(self._find_legal_moves, limit=100)

    def __reduce__(self) -> tuple[object, tuple[Setup]]:
        return rules_for, (self.setup,)

    def values(self, state: State) -> Values:
        return self._unpack(state) if isinstance(state, bytes) else super().values(state)

    def state_of(self, values: Values) -> State:
        try:
            return self._pack(values)
        except Overflow:
            return values

    def opening(self) -> State:
        return self._opening

    def winners(self, state: State) -> frozenset[int] | None:
        return self._winners[state]

    def legal_moves(self, state: State) -> list[Move]:
        return list(self._legal[state])

    def lister(self, *actions: Action) -> Callable[[State], list[Move]]:
        return self._lister(Listing(self.lowering, actions), super().lister(*actions))

    def broken_guards(self, state: State, move: Move) -> list[Guard]:
        try:
            broken = int.from_bytes(self._guards[move.action](state, self.packed[move]), "little")
        except Overflow:
            return super().broken_guards(state, move)
        return (
            [self.spec.actions[move.action].guards[position] for position in members(broken)]
            if broken
            else []
        )

    def apply(self, state: State, move: Move) -> State:
        try:
            return self._steps[self.spec.actions[move.action].effect](state, self.packed[move])
        except Overflow:
            return super().apply(state, move)

    def odds(self, state: State, move: Move) -> int:
        try:
            return int.from_bytes(self._odds[move.action](state, self.packed[move]), "little", signed=True)
        except Overflow:
            return super().odds(state, move)

    def evaluate(self, function: str, state: State, *args: Value, after: State | None = None) -> Json:
        try:
            kinds = [each.type for each in self.spec.definitions[function].parameters]
            packed = self.lowering.layout.row_packer(kinds)(args) if args else b""
            return marshal.loads(self._json[function, self._definitions[function](state, packed, after)])
        except Overflow:
            return super().evaluate(function, state, *args, after=after)

    def checker(self, claims: Sequence[Theorem]) -> Checker:
        otherwise, ask = super().checker(claims), self._claims[tuple(claims)]

        def broken(state: State, after: State | None = None) -> list[Theorem]:
            try:
                found = int.from_bytes(ask(state, b"", after), "little")
            except Overflow:
                return otherwise(state, after)
            return [claims[position] for position in members(found)] if found else []

        return broken if claims else otherwise

    def asking(self, question: Callable[[], Term]) -> Call:
        return Call(self.machine, lambda: (answering(term := question()), memory.RESULT, 8 * term.width))

    def _call(self, unit: Callable[[], Unit], address: int, size: int) -> Call:
        return Call(self.machine, lambda: (unit(), address, size))

    def failing(
        self, claims: Sequence[Theorem], is_due: Callable[[Theorem, str], bool] | None = None
    ) -> Term:
        """The set of the positions of those that are false, and due after the action whose number is the argument."""
        actions, conditions = list(self.spec.actions), []
        for claim in claims:
            assert claim.function is not None
            due = mask_of(at for at, name in enumerate(actions) if is_due is None or is_due(claim, name))
            action = stored(memory.ARGS, Shape(1, 0, len(actions) - 1))
            is_excused = (
                a.negated(a.has(constant(due, mask_width(len(actions))), action)) if is_due else FALSE
            )
            conditions.append(a.either(is_excused, self.lowering.call(claim.function)))
        return _false_among(conditions)

    @cached_property
    def blank(self) -> State:
        """The state before the opening."""
        return self.state_of(
            tuple(self._interpreter.blank(each.type) for each in self.spec.variables.values())
        )

    @cached_property
    def _opening(self) -> State:
        try:
            return super().opening() if self.setup.start else self._steps[self.spec.opening](self.blank)
        except Overflow:
            return super().opening()

    def _pack_move(self, move: Move) -> bytes:
        kinds = [each.type for each in self.spec.actions[move.action].locals]
        return self.lowering.layout.row_packer(kinds)(move.values)

    def _marshalled(self, answer: tuple[str, bytes]) -> bytes:
        """Most observables are as they were a move ago. Each caller gets a copy, which it may change."""
        type = self.spec.definitions[answer[0]].body.type
        return marshal.dumps(self.setup.codec.encode(type, self.lowering.layout.unpacker(type)(answer[1])))

    def _find_winners(self, state: State) -> frozenset[int] | None:
        try:
            return self.unpack_winners(self._definitions[self.spec.outcome](state))
        except Overflow:
            return super().winners(state)

    @cached_property
    def unpack_winners(self) -> Callable[[bytes], frozenset[int] | None]:
        return lru_cache(256)(
            self.lowering.layout.unpacker(self.spec.definitions[self.spec.outcome].body.type)
        )

    def _find_legal_moves(self, state: State) -> list[Move]:
        return [] if self.winners(state) is not None else self._list_all(state)

    @cached_property
    def _list_all(self) -> Callable[[State], list[Move]]:
        return self._lister(self.listing, super().lister(*self.spec.actions.values()))

    def _lister(
        self, listing: Listing, otherwise: Callable[[State], list[Move]]
    ) -> Callable[[State], list[Move]]:
        count, size = self.asking(lambda: listing.count), 8 * listing.row_width
        known = Lazy[tuple[bytes], list[Move]](lambda row: list(listing.moves(row[0])), limit=5000)
        rows = struct.Struct(f"{size}s").iter_unpack

        def listed(state: State) -> list[Move]:
            try:
                with self.machine.lock:
                    end = memory.ROWS + size * int.from_bytes(count(state), "little")
                    table = self.machine.memory[memory.ROWS : end].tobytes()
            except Overflow:
                return otherwise(state)
            return list(chain.from_iterable(map(known.__getitem__, rows(table))))

        return listed

    def _definition(self, name: str) -> Term:
        return self.lowering.call(name, self.lowering.arguments(self.spec.definitions[name].parameters))

    def _broken(self, action: Action) -> Term:
        scope = self.lowering.scope(action.effect, self.lowering.arguments(action.locals))
        return _false_among([self.lowering.value(guard.condition, scope) for guard in action.guards])

    def _weight(self, action: Action) -> Term:
        scope = self.lowering.scope(action.effect, self.lowering.arguments(action.locals))
        return ONE if action.odds is None else self.lowering.value(action.odds, scope)


def _false_among(conditions: Sequence[Term]) -> Term:
    none = constant(0, max(mask_width(len(conditions)), 1))
    return a.union(
        none, *(a.choice(it, none, a.bit(number(at), none.width)) for at, it in enumerate(conditions))
    )


@lru_cache(maxsize=64)
def rules_for(setup: Setup) -> Rules:
    """The fastest way to play a setup. Equal setups get the same object, as long as they keep coming."""
    try:
        return NativeRules(setup)
    except Overflow:
        return Rules(setup)
