"""`Rules` on compiled functions, each of which is made when it is first needed."""

from functools import cached_property, lru_cache
from operator import call

from rulewright.compiler import terms as t
from rulewright.compiler.emit import Function, compiled
from rulewright.compiler.listing import choices
from rulewright.compiler.lowering import NOW, Lowering, arguments
from rulewright.compiler.runtime import Lazy, members
from rulewright.compiler.terms import choice, constant, make
from rulewright.ir.nodes import Do, walk
from rulewright.ir.spec import Action, Guard, Theorem
from rulewright.semantics.codec import Json
from rulewright.semantics.interpreter import Value, Values
from rulewright.semantics.moves import CHANCE, Move, Range
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.setup import Setup


class CompiledRules(Rules):
    """A state is the tuple of its variables, packed."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.lowering = Lowering(setup.interpreter)
        packing = self._packing = self.lowering.packing
        self._pack_state = [packing.pack[each.type] for each in self.spec.variables.values()]
        self._unpack_state = [packing.unpack[each.type] for each in self.spec.variables.values()]
        self._pack_args = Lazy(
            lambda name: [packing.pack[each.type] for each in self.spec.actions[name].arguments]
        )
        self._encoders = Lazy(lambda name: packing.encode[self.spec.definitions[name].body.type])
        self._definitions = self.lowering.definitions
        self._guards: dict[str, Function] = Lazy(self._compile_guards)
        self._odds: dict[str, Function] = Lazy(self._compile_odds)
        self._move = lru_cache(maxsize=4096)(self.unpack_move)

    def __reduce__(self) -> tuple[object, tuple[Setup]]:
        return rules_for, (self.setup,)

    def values(self, state: State) -> Values:
        assert isinstance(state, tuple)
        return tuple(map(call, self._unpack_state, state))

    def state_of(self, values: Values) -> State:
        return tuple(map(call, self._pack_state, values))

    def opening(self) -> State:
        return self._opening

    def winners(self, state: State) -> frozenset[int] | None:
        mask = self._definitions[self.spec.outcome](state, ())
        return None if mask is None else frozenset(members(mask))

    def legal_moves(self, state: State) -> list[Move]:
        return list(map(self._move, self._legal_moves_packed(state)))

    def broken_guards(self, state: State, move: Move) -> list[Guard]:
        broken = self._guards[move.action](state, *self.packed_args(move))
        return [self.spec.actions[move.action].guards[position] for position in members(broken)]

    def apply(self, state: State, move: Move) -> State:
        after: State = self.lowering.steps[self.spec.actions[move.action].effect](
            state, *self.packed_args(move)
        )
        return after

    def odds(self, state: State, move: Move) -> int:
        return int(self._odds[move.action](state, *self.packed_args(move)))

    def evaluate(self, function: str, state: State, *args: Value, after: State | None = None) -> Json:
        parameters = self.spec.definitions[function].parameters
        packed = [self._packing.pack[each.type](arg) for each, arg in zip(parameters, args, strict=True)]
        return self._encoders[function](self._definitions[function](state, after, *packed))

    def holds(self, theorem: Theorem, state: State, after: State | None = None) -> bool:
        assert theorem.function is not None
        return bool(self._definitions[theorem.function](state, after))

    def compile_all_steps(self) -> None:
        """Compile now what a game would otherwise stop for, so that its time is that of play alone."""
        for node in walk(*(node for effect in self.spec.effects.values() for node in effect.body)):
            if isinstance(node, Do) and node.later:
                self.lowering.steps[node.effect]
        self.winners(self.opening())

    def packed_args(self, move: Move) -> Values:
        """What the effect of a move takes: the actor, and then the arguments."""
        return max(move.by, 0), *map(call, self._pack_args[move.action], move.args)

    @cached_property
    def blank(self) -> State:
        """The state before the opening."""
        return self.state_of(
            tuple(self._interpreter.blank(each.type) for each in self.spec.variables.values())
        )

    @cached_property
    def _opening(self) -> State:
        if self.setup.start:
            return super().opening()
        state: State = self.lowering.steps[self.spec.opening](self.blank)
        return state

    @cached_property
    def _legal_moves_packed(self) -> Function:
        listing, outcome = self.listing(*self.spec.actions.values()), self._definitions[self.spec.outcome]
        return lambda state: listing(state) if outcome(state, ()) is None else ()

    def listing(self, *actions: Action) -> Function:
        """The function that gives the packed moves which meet the guards of these actions in a state."""
        lists = []
        for action in actions:
            chosen = choices(self.lowering, action)
            lists.append(chosen.listed(make(t.TUPLE, constant(action.name), *chosen.with_ranges())))
        return compiled(make(t.CONCAT, *lists), NOW)

    def unpack_move(self, packed: Values) -> Move:
        name, by, *args = packed
        action = self.spec.actions[name]
        unpacked = (
            Range(*arg) if isinstance(arg, tuple) else self._packing.unpack[each.type](arg)
            for each, arg in zip(action.arguments, args, strict=True)
        )
        return Move(CHANCE if action.is_chance else by, name, tuple(unpacked))

    def _compile_guards(self, name: str) -> Function:
        """The function that gives the mask of an action's broken guards."""
        action = self.spec.actions[name]
        args = arguments(1 + len(action.arguments))
        scope = self.lowering.scope(action.effect, args)
        bits = (
            choice(self.lowering.value(guard.condition, scope), t.ZERO, constant(1 << position))
            for position, guard in enumerate(action.guards)
        )
        return compiled(make(t.UNION, *bits), NOW, *args)

    def _compile_odds(self, name: str) -> Function:
        action = self.spec.actions[name]
        args = arguments(1 + len(action.arguments))
        scope = self.lowering.scope(action.effect, args)
        weight = constant(1) if action.odds is None else self.lowering.value(action.odds, scope)
        return compiled(weight, NOW, *args)


@lru_cache(maxsize=64)
def rules_for(setup: Setup) -> CompiledRules:
    """The fastest way to play a setup. Equal setups get the same object, as long as they keep coming."""
    return CompiledRules(setup)
