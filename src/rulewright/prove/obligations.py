"""What must be shown for each kind of theorem. Together, a theorem's obligations are a proof by induction."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from rulewright.lang.source import Span
from rulewright.lang.spec import Action, Theorem
from rulewright.prove.counting import counted_together, counts_changed, counts_compared, counts_in, sizes_in
from rulewright.prove.encoder import Conjunct
from rulewright.prove.instances import Breadth, Query
from rulewright.prove.symbolic import Symbolic, equal
from rulewright.prove.system import System, Transition
from rulewright.prove.terms import (
    Formula,
    Term,
    all_of,
    and_,
    any_of,
    digest_of,
    eq,
    is_cell,
    le,
    lt,
    or_,
)
from rulewright.run.interpreter import Values

#: The two steps that are no action. Their names cannot be those of functions.
OPENING, ANY_STATE = "the opening", "any state"


@dataclass(frozen=True)
class Claim:
    theorem: Theorem
    #: The invariants that its proof may take to hold before a move.
    assumed: tuple[Theorem, ...]
    #: Those of them whose own proofs do not lean on this one, so that it may be a mere corollary of theirs.
    earlier: tuple[Theorem, ...] = ()


@dataclass(frozen=True)
class Obligation:
    """That the goals follow from the hypotheses, for all allowed parameters."""

    system: System
    hypotheses: list[Formula]
    goals: list[Conjunct]
    #: The states and the move that it speaks of, by what to call them.
    states: dict[str, Values] = field(default_factory=dict)
    move: Values = ()
    #: The sizes of the sets that are counted together.
    sizes: tuple[Term, ...] = ()
    #: An obligation that would do instead, and is often far smaller.
    shortcut: "Obligation | None" = None

    @cached_property
    def goal(self) -> Formula:
        return all_of(each.formula for each in self.goals)

    @cached_property
    def given(self) -> list[Formula]:
        given = [each for each in dict.fromkeys([*self.system.allowed, *self.hypotheses]) if each is not True]
        goals: list[Formula] = [each.formula for each in self.goals if each.formula is not True]
        if set(goals) <= set(given):
            # The move leaves the claim alone. With nothing else in it, this outlives most edits of the spec.
            return goals
        return [*given, *self.system.coordinates([*given, self.goal])]

    @cached_property
    def digest(self) -> bytes:
        parts = [[self.goal], self.given, self.sizes, cells_in(self.move)]
        own = hashlib.sha256(repr([list(map(digest_of, each)) for each in parts]).encode()).digest()
        return own + (self.shortcut.digest if self.shortcut else b"")

    def query(self, breadth: Breadth) -> Query:
        counting = counted_together(self.sizes, cells_in(self.move)) if breadth > Breadth.BARE else ()
        return Query([*self.given, *counting], self.goal, cells_in(self.move), breadth)


class Obligations:
    """The obligations of one step of one case."""

    def __init__(self, system: System, step: str) -> None:
        self.system, self.spec, self.step = system, system.spec, step
        self.action = self.spec.actions.get(step)

    def of(self, claim: Claim) -> Iterator[Obligation]:
        theorem, action = claim.theorem, self.action
        match theorem.kind:
            case "invariant" if self.step == OPENING or action:
                before = self.system.claim(theorem, self.system.now)
                if action:
                    parts = self._across(claim, self.system.claim(theorem, self._move.after), before)
                else:
                    goals = self.system.claim(theorem, self._opening)
                    parts = self._split([], goals, None, {"opening": self._opening})
                corollary = Obligation(self.system, self._assumed(claim.earlier, self.system.now), before)
                yield from (replace(each, shortcut=corollary if claim.earlier else None) for each in parts)
            case "transition" if action and action.name in (theorem.actions or self.spec.actions):
                yield from self._across(claim, self.system.claim(theorem, self._move.now, self._move.after))
            case "ranking" if action:
                yield from self._rank_falls(claim)
            case "no-dead-end" if self.step == ANY_STATE:
                now = self.system.now
                can_move = any_of(self.system.can_play(each, now) for each in self.spec.actions.values())
                goal = Conjunct(or_(self.system.is_over(now), can_move), theorem.span)
                assumed = self._assumed(claim.assumed, now)
                yield Obligation(self.system, [*assumed, *counts_compared(assumed)], [goal], {"state": now})
            case "secret" if self.step == ANY_STATE:
                yield self._looks_the_same(claim)
            case "secret" if action:
                yield self._stays_alike(claim, action)

    def by_type(self, theorem: Theorem) -> Obligation:
        """That an invariant or a transition holds of all values of the variables' types."""
        return Obligation(
            self.system, [], self.system.claim(theorem, self.system.now, self.system.unknown_state("any"))
        )

    @cached_property
    def _opening(self) -> Values:
        return self.system.opening()

    @cached_property
    def _move(self) -> Transition:
        assert self.action is not None
        return self.system.transition(self.action, self.system.now, self.system.unknown_move(self.action))

    def _assumed(self, invariants: Sequence[Theorem], state: Values) -> list[Formula]:
        return [part.formula for each in invariants for part in self.system.claim(each, state)]

    def _across(
        self, claim: Claim, goals: list[Conjunct], before: list[Conjunct] | None = None
    ) -> Iterator[Obligation]:
        move = self._move
        hypotheses = [move.is_legal, *self._assumed(claim.assumed, move.now)]
        return self._split(hypotheses, goals, before, {"before": move.now, "after": move.after}, move.move)

    def _split(
        self,
        hypotheses: list[Formula],
        goals: list[Conjunct],
        before: list[Conjunct] | None,
        states: dict[str, Values],
        move: Values = (),
    ) -> Iterator[Obligation]:
        """One obligation, and one more for each conjunct that counts the members of a large set.

        On an abstract board it gets a Venn diagram of the sets that it counts before and after the move, and of
        the cells that the move names. One diagram for all conjuncts would have too many regions.
        """
        plain = []
        for goal, earlier in zip(goals, before or goals, strict=True):
            sizes = sizes_in(goal.formula, earlier.formula)
            if goal.formula not in hypotheses and (sizes or counts_in(goal.formula)):
                facts = (
                    counts_changed([earlier.formula], [goal.formula])
                    if before
                    else counts_compared([goal.formula])
                )
                yield Obligation(self.system, [*hypotheses, *facts], [goal], states, move, tuple(sizes))
            else:
                plain.append(goal)
        if plain:
            yield Obligation(self.system, hypotheses, plain, states, move)

    def _rank_falls(self, claim: Claim) -> Iterator[Obligation]:
        """The first number that changes falls, and was not negative. That cannot go on for ever."""
        theorem = claim.theorem
        assert theorem.function is not None
        ranks = [
            self.system.encoder.call(theorem.function, (), state)
            for state in (self._move.now, self._move.after)
        ]
        old, new = (rank if isinstance(rank, tuple) else (rank,) for rank in ranks)
        falls = any_of(
            and_(all_of(map(eq, old[:at], new[:at])), lt(new[at], old[at]), le(0, old[at]))
            for at in range(len(old))
        )
        goal = Conjunct(or_(self.system.is_over(self._move.after), falls), theorem.span)
        for each in self._across(claim, [goal], [goal]):
            yield replace(each, hypotheses=[*each.hypotheses, *counts_changed(old, new)])

    # Secrets, by unwinding: states that look alike to a player show that player the same, and stay alike.

    def _twin(self, theorem: Theorem) -> Values:
        """A state that differs from `now` only where the secret is kept."""
        variables = zip(self.spec.variables, self.system.now, self.system.unknown_state("twin"), strict=True)
        return tuple(other if name in theorem.kept_in else same for name, same, other in variables)

    @cached_property
    def _viewer(self) -> Symbolic:
        return self.system.universe.unknown(self.spec.players, "the.viewer")

    def _agree(self, function: str, one: Values, other: Values, *args: Symbolic) -> Conjunct:
        definition, call = self.spec.definitions[function], self.system.encoder.call
        return Conjunct(
            equal(definition.body.type, call(function, args, one), call(function, args, other)),
            definition.span,
        )

    def _alike(self, claim: Claim, one: Values, other: Values) -> list[Formula]:
        assert claim.theorem.function is not None
        known = self._agree(claim.theorem.function, one, other, self._viewer).formula
        return [known, *self._assumed(claim.assumed, one), *self._assumed(claim.assumed, other)]

    def _looks_the_same(self, claim: Claim) -> Obligation:
        system, one, other = self.system, self.system.now, self._twin(claim.theorem)
        goals = [self._agree(function, one, other) for function in self.spec.observables.values()]
        goals += [self._agree(function, one, other, self._viewer) for function in self.spec.views.values()]
        over = system.is_over(one)

        def same(left: Formula, right: Formula, span: Span) -> Conjunct:
            return Conjunct(or_(over, eq(left, right)), span)

        for is_chance in (True, False):
            actions = [each for each in self.spec.actions.values() if each.is_chance == is_chance]
            for actor in system.universe.domain(actions[0].actor.type) if actions else ():
                to_move = [
                    any_of(system.can_play(each, state, (actor,)) for each in actions)
                    for state in (one, other)
                ]
                goals.append(same(to_move[0], to_move[1], claim.theorem.span))
        for action in self.spec.actions.values():
            if not action.is_chance:
                move = (self._viewer, *system.unknown_move(action, f"try.{action.name}")[1:])
                span = self.spec.effects[action.effect].span
                goals.append(same(system.guards(action, one, move), system.guards(action, other, move), span))
        return Obligation(
            system, self._alike(claim, one, other), goals, {"one state": one, "the other": other}
        )

    def _stays_alike(self, claim: Claim, action: Action) -> Obligation:
        system, theorem, one = self.system, claim.theorem, self._move
        assert theorem.function is not None
        assert theorem.until is not None
        makes_it = action.name in (theorem.actions or ())
        move = (one.move[0], *system.unknown_move(action, "twin_move")[1:]) if makes_it else one.move
        other = system.transition(action, self._twin(theorem), move)
        hypotheses = [one.is_legal, other.is_legal, *self._alike(claim, one.now, other.now)]
        goals = [
            Conjunct(equal(variable.type, one.after[slot], other.after[slot]), variable.span)
            for slot, variable in enumerate(self.spec.variables.values())
            if variable.name not in theorem.kept_in
        ]
        known = self._agree(theorem.function, one.after, other.after, self._viewer)
        if makes_it:
            hypotheses.append(known.formula)
        else:
            goals.append(known)
        is_out = all_of(system.encoder.call(theorem.until, (), each.now, each.after) for each in (one, other))
        goals = [Conjunct(or_(is_out, each.formula), each.span) for each in goals]
        states = {
            "before": one.now,
            "the other, before": other.now,
            "after": one.after,
            "the other, after": other.after,
        }
        return Obligation(system, hypotheses, goals, states, one.move)


def cells_in(value: Symbolic) -> list[Term]:
    if isinstance(value, tuple):
        return [cell for part in value for cell in cells_in(part)]
    return [value] if is_cell(value) else []
