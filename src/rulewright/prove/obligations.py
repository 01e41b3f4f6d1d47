"""What must be shown for each kind of theorem. Together, a theorem's obligations are a proof by induction."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache

from rulewright.ir.analysis import body_of, variables_read, variables_set
from rulewright.ir.spec import Theorem
from rulewright.prove.claims import Claim, Obligation
from rulewright.prove.counting import counts_changed, counts_compared, counts_in, sizes_in
from rulewright.prove.encoder import Conjunct
from rulewright.prove.secrecy import Secrecy
from rulewright.prove.system import System, Transition
from rulewright.prove.terms import Formula, all_of, and_, any_of, eq, le, lt, or_
from rulewright.semantics.interpreter import Frame, Values

#: The steps that are no action. Their names cannot be those of functions. A corollary needs no other step.
OPENING, ANY_STATE, COROLLARY = "the opening", "any state", "other invariants"


class Obligations:
    """The obligations of one step of one case."""

    def __init__(self, system: System, step: str) -> None:
        self.system, self.spec, self.step = system, system.spec, step
        self.action = self.spec.actions.get(step)
        self._written = (
            variables_set(self.spec, *body_of(self.spec, self.action.effect)) if self.action else set()
        )
        self._opening, self._move_for = cache(system.opening), cache(self._transition)

    def of(self, claim: Claim) -> Iterator[Obligation]:
        theorem, action = claim.theorem, self.action
        match theorem.kind:
            case "invariant" if self.step == COROLLARY:
                now = self.system.now
                assert theorem not in claim.assumed
                yield from self._split(
                    self.system.assumed(claim.assumed, now),
                    self.system.claim(theorem, now),
                    None,
                    {"state": now},
                )
            case "invariant" if self.step == OPENING or action:
                before = self.system.claim(theorem, self.system.now)
                if action and self._read_by(theorem).isdisjoint(self._written):
                    # The guards may be large, and are not needed.
                    parts = self._split([each.formula for each in before], before, before, {})
                elif action:
                    parts = self._across(claim, self.system.claim(theorem, self._move(theorem).after), before)
                else:
                    opening = self._opening(self._read_by(theorem))
                    parts = self._split([], self.system.claim(theorem, opening), None, {"opening": opening})
                assert {*claim.earlier} <= {*claim.assumed}
                corollary = Obligation(
                    self.system, self.system.assumed(claim.earlier, self.system.now), before
                )
                yield from (replace(each, shortcut=corollary if claim.earlier else None) for each in parts)
            case "transition" if action and theorem.speaks_of(action.name):
                move = self._move(theorem)
                yield from self._across(claim, self.system.claim(theorem, move.now, move.after))
            case "ranking" if action:
                yield from self._rank_falls(claim)
            case "no-dead-end" if self.step == ANY_STATE:
                now = self.system.now
                can_move = any_of(self.system.can_play(each, now) for each in self.spec.actions.values())
                goal = Conjunct(or_(self.system.is_over(now), can_move), theorem.span)
                assumed = self.system.assumed(claim.assumed, now)
                yield Obligation(self.system, [*assumed, *counts_compared(assumed)], [goal], {"state": now})
            case "secret" if self.step == ANY_STATE:
                yield Secrecy(self.system, claim).looks_the_same()
            case "secret" if action:
                yield Secrecy(self.system, claim).shows_nothing(action, self._move(theorem))
                yield Secrecy(self.system, claim).stays_alike(action, self._move(theorem))

    def keeping(
        self, claim: Claim, kept: Sequence[Theorem], effect: str, short_of: Collection[str]
    ) -> Iterator[Obligation]:
        """That an effect keeps some invariants, if the effects in `short_of` do.

        Unless it is the action's own, it may begin in any state in which they hold, with any arguments.
        """
        system, now = self.system, self.system.now
        if self.action and effect == self.action.effect:
            move = self._move(claim.theorem)
            args, hypotheses = move.move, [move.is_legal, *system.assumed(claim.assumed, now)]
        else:
            parameters = self.spec.effects[effect].parameters
            args = tuple(system.universe.unknown(each.type, f"step.{each.name}") for each in parameters)
            hypotheses = [True, *system.assumed(kept, now)]
        after = system.after(effect, args, now, self._read_by(*kept), short_of)
        for each in kept:
            parts = self._split(hypotheses, system.claim(each, after), system.claim(each, now), {}, args)
            yield from (replace(part, effect=effect) for part in parts)

    def by_type(self, theorem: Theorem) -> Obligation:
        """That an invariant or a transition holds of all values of the variables' types."""
        return Obligation(
            self.system, [], self.system.claim(theorem, self.system.now, self.system.unknown_state("any"))
        )

    def keeps_the_secret(self, claim: Claim) -> Obligation:
        return Secrecy(self.system, claim).is_never_out(self._move(claim.theorem))

    def _read_by(self, *theorems: Theorem) -> frozenset[str]:
        """The variables of the next state that their obligations look at."""
        spec, kinds = self.spec, {each.kind for each in theorems}
        ending = body_of(spec, spec.outcome) if "ranking" in kinds else []
        read = variables_read(spec, *filter(None, map(spec.formula_of, theorems)), *ending)
        return frozenset(spec.variables if "secret" in kinds else read)

    def _move(self, theorem: Theorem) -> Transition:
        return self._move_for(self._read_by(theorem))

    def _transition(self, wanted: frozenset[str]) -> Transition:
        assert self.action is not None
        system = self.system
        return system.transition(self.action, system.now, system.unknown_move(self.action), wanted)

    def _across(
        self, claim: Claim, goals: list[Conjunct], before: list[Conjunct] | None = None
    ) -> Iterator[Obligation]:
        move = self._move(claim.theorem)
        hypotheses = [move.is_legal, *self.system.assumed(claim.assumed, move.now)]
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
        move, formula = self._move(theorem), self.spec.formula_of(theorem)
        assert formula is not None
        ranks = [self.system.encoder.whole(formula, Frame({}, state)) for state in (move.now, move.after)]
        old, new = (rank if isinstance(rank, tuple) else (rank,) for rank in ranks)
        falls = any_of(
            and_(all_of(map(eq, old[:at], new[:at])), lt(new[at], old[at]), le(0, old[at]))
            for at in range(len(old))
        )
        goal = Conjunct(
            or_(self.system.is_over(move.after), falls), theorem.span, meaning="the ranking falls"
        )
        values = {"ranking before": (formula.type, ranks[0]), "ranking after": (formula.type, ranks[1])}
        for each in self._across(claim, [goal], [goal]):
            yield replace(each, hypotheses=[*each.hypotheses, *counts_changed(old, new)], values=values)
