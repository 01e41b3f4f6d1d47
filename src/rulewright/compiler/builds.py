"""The native code of a game: a unit for each question that `Rules` answers, compiled when it is first asked."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, partial

from rulewright.compiler import algebra as a
from rulewright.compiler import memory
from rulewright.compiler.layout import Overflow, Shape, mask_of, mask_width
from rulewright.compiler.listing import Listing
from rulewright.compiler.lowering import Lowering
from rulewright.compiler.machine import Machine, Program, shared_machine
from rulewright.compiler.memory import AFTER, ARGS, IS_LEGAL, NOW, WANTED
from rulewright.compiler.terms import FALSE, NO_ROWS, ONE, TRUE, Term, constant, number, stored
from rulewright.compiler.units import Later, Steps, Unit, Write, answering, wanted
from rulewright.ir.instrumenting import OBSERVABLES, REACHED, guards_of, instrumented, recording
from rulewright.ir.nodes import Expr
from rulewright.ir.spec import Action, Theorem
from rulewright.semantics.interpreter import Interpreter
from rulewright.semantics.moves import Move
from rulewright.semantics.rules import State
from rulewright.support.lazy import Lazy


class Question:
    def __init__(self, machine: Machine, make: Callable[[], tuple[Unit, Term]]) -> None:
        """`make` gives the unit, and the input at which it leaves its answer."""
        self._machine, self._make = machine, make

    @cached_property
    def _ready(self) -> tuple[Program, memoryview] | None:
        try:
            unit, answer = self._make()
            return self._machine.unit(unit), self._machine.memory[answer.value :][: 8 * answer.width]
        except Overflow:
            return None

    def ask(
        self, settings: bytes, state: State, args: bytes = b"", after: State = b"", wanted: int = 0
    ) -> bytes:
        if not (isinstance(state, bytes) and isinstance(after, bytes) and (ready := self._ready)):
            raise Overflow
        machine, (program, answer) = self._machine, ready
        view = machine.memory
        with machine.lock:
            if machine.settings is not settings:
                machine.set_up(settings)
            view[WANTED] = wanted
            view[NOW : NOW + len(state)] = state
            if args:
                view[ARGS : ARGS + len(args)] = args
            if after:
                view[AFTER : AFTER + len(after)] = after
            program.run()
            return answer.tobytes()


class Build:
    def __init__(self, interpreter: Interpreter, settings: Sequence[Expr] = ()) -> None:
        """It serves every setup that differs from the interpreter's in the settings alone."""
        self.spec, self._interpreter, self._settings = interpreter.spec, interpreter, settings
        self.lowering, self.machine = Lowering(interpreter, settings), shared_machine()
        self.layout, self.steps = self.lowering.layout, Steps(self.lowering)
        self.listing = Listing(self.lowering, list(self.spec.actions.values()))
        self.state_size = 8 * self.lowering.state_width
        variables = [each.type for each in self.spec.variables.values()]
        self.pack, self.unpack = self.layout.row_packer(variables), self.layout.row_unpacker(variables)
        #: The words of each move's actor and arguments.
        self.packed = Lazy(self._pack_move, limit=50_000)

        #: By the name of an effect, and of a definition.
        self.state_after = Lazy[str, Question](lambda name: Question(self.machine, partial(self._step, name)))
        self.value_of = Lazy[str, Question](lambda name: self.asking(partial(self._definition, name)))
        #: By the name of an action.
        self.broken_guards = Lazy[str, Question](lambda name: self.asking(partial(self.broken, name)))
        self.odds = Lazy[str, Question](lambda name: self.asking(partial(self._odds, name)))
        self.points = Lazy[str, Question](lambda name: Question(self.machine, partial(self._points, name)))
        self.opening_points = Question(self.machine, partial(self._points, None))
        self.broken_claims = Lazy[tuple[Theorem, ...], Question](
            lambda it: self.asking(partial(self.failing, it))
        )
        #: What searches have made of its units.
        self.programs: dict[Hashable, object] = {}
        self._listings = {tuple(map(id, self.listing.actions)): self._asking_for_rows(self.listing)}

    @property
    def outcome(self) -> Term:
        """The winners, after a first word that tells whether the game is over."""
        return self.lowering.call(self.spec.outcome)

    def rows_of(self, actions: Sequence[Action]) -> tuple[Listing, Question]:
        """The answer is the number of rows."""
        # A listing keeps its actions, so no others can take their `id`.
        if (key := tuple(map(id, actions))) not in self._listings:
            self._listings[key] = self._asking_for_rows(Listing(self.lowering, actions))
        return self._listings[key]

    def _asking_for_rows(self, listing: Listing) -> tuple[Listing, Question]:
        return listing, self.asking(lambda: listing.count)

    def asking(self, term: Callable[[], Term]) -> Question:
        return Question(self.machine, lambda: ((unit := answering(term())), unit.writes[0].target))

    def _pack_move(self, move: Move) -> bytes:
        action = self.spec.actions[move.action]
        pack = self.layout.row_packer([each.type for each in action.locals])
        # A player may try a move of chance, whose type has one value.
        return pack((0, *move.args) if action.is_chance else move.values)

    def _step(self, effect: str) -> tuple[Unit, Term]:
        return self.steps.of(effect), stored(NOW, Shape(self.lowering.state_width))

    def _definition(self, name: str) -> Term:
        return self.lowering.call(name, self.lowering.arguments(self.spec.definitions[name].parameters))

    def _of_a_move(self, action: Action, formula: Expr) -> Term:
        return self.lowering.value(
            formula, self.lowering.scope(action.effect, self.lowering.arguments(action.locals))
        )

    def broken(self, name: str) -> Term:
        """The set of the positions of the guards that the move among the arguments breaks."""
        action = self.spec.actions[name]
        return _false_among([self._of_a_move(action, guard.condition) for guard in action.guards])

    def _odds(self, name: str) -> Term:
        action = self.spec.actions[name]
        return ONE if action.odds is None else self._of_a_move(action, action.odds)

    def failing(
        self, claims: Sequence[Theorem], is_due: Callable[[Theorem, str], bool] | None = None
    ) -> Term:
        """The set of the positions of those that are false, and due after the action whose number is the argument."""
        actions, conditions = list(self.spec.actions), []
        for claim in claims:
            assert claim.function is not None
            is_excused = FALSE
            if is_due:
                others = mask_of(at for at, name in enumerate(actions) if not is_due(claim, name))
                action = stored(memory.ARGS, Shape(1, 0, len(actions) - 1))
                is_excused = a.has(constant(others, mask_width(len(actions))), action)
            conditions.append(a.either(is_excused, self.lowering.call(claim.function)))
        return _false_among(conditions)

    # The state of the instrumented spec is that of the game, followed by the points.

    @cached_property
    def traced(self) -> Steps:
        plain = self._interpreter
        return Steps(
            Lowering(Interpreter(instrumented(self.spec), plain.parameters, plain.readings), self._settings)
        )

    def traced_move(self, name: str | None) -> Unit:
        """It finds the points of a move of this action, or of the opening, and makes the move if that is legal."""
        lowering, action = self.traced.lowering, self.spec.actions[name] if name else None
        reached, args = lowering.variable(REACHED), lowering.arguments(action.locals if action else ())
        of_guards = lowering.call(guards_of(name), args) if name else constant(0, reached.width)
        step = self.traced.of(recording(action.effect if action else self.spec.opening))
        observing = Unit((Write(TRUE, reached, a.union(reached, lowering.call(OBSERVABLES))),))
        further = Later(wanted(IS_LEGAL), step, a.join(*args)), Later(wanted(IS_LEGAL), observing, NO_ROWS)
        return Unit((Write(TRUE, reached, of_guards),), further)

    def _points(self, name: str | None) -> tuple[Unit, Term]:
        return self.traced_move(name), self.traced.lowering.variable(REACHED)


def _false_among(conditions: Sequence[Term]) -> Term:
    none = constant(0, max(mask_width(len(conditions)), 1))
    return a.union(
        none, *(a.choice(it, none, a.bit(number(at), none.width)) for at, it in enumerate(conditions))
    )
