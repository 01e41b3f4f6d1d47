"""The obligations of a secret, by unwinding: states that look alike to a player show the same, and stay alike."""

from dataclasses import replace
from functools import cached_property
from itertools import product

from rulewright.ir.spec import Action
from rulewright.ir.types import Type
from rulewright.prove.claims import Claim, Obligation
from rulewright.prove.encoder import Conjunct, Shown
from rulewright.prove.symbolic import Symbolic, choose, equal
from rulewright.prove.system import System, Transition
from rulewright.prove.terms import Formula, Number, added_up, all_of, and_, any_of, eq, implies, not_, or_
from rulewright.semantics.interpreter import Values


class Secrecy:
    def __init__(self, system: System, claim: Claim) -> None:
        self.system, self.spec, self.claim, self.theorem = system, system.spec, claim, claim.theorem

    @cached_property
    def twin(self) -> Values:
        """A state that differs from `now` only where the secret is kept."""
        variables = zip(self.spec.variables, self.system.now, self.system.unknown_state("twin"), strict=True)
        return tuple(other if name in self.theorem.kept_in else same for name, same, other in variables)

    @cached_property
    def _viewer(self) -> Symbolic:
        return self.system.universe.unknown(self.spec.players, "the.viewer")

    @property
    def _shown_viewer(self) -> dict[str, tuple[Type, Symbolic]]:
        return {"the player who could tell": (self.spec.players, self._viewer)}

    def is_never_out(self, move: Transition) -> Obligation:
        """That the secret's `until` is never true across this action, so that none of its moves is excused."""
        assert self.theorem.until is not None
        is_out = self.system.encoder.call(self.theorem.until, (), move.now, move.after)
        hypotheses = [move.is_legal, *self.system.assumed(self.claim.assumed, move.now)]
        return Obligation(
            self.system, hypotheses, [Conjunct(not_(is_out), self.theorem.span)], move=move.move
        )

    def _agree(self, function: str, one: Values, other: Values, *args: Symbolic) -> Conjunct:
        definition, call = self.spec.definitions[function], self.system.encoder.call
        return Conjunct(
            equal(definition.body.type, call(function, args, one), call(function, args, other)),
            definition.span,
            meaning=f"`{function.rpartition('.')[2]}` is the same in both",
        )

    def _alike(self, one: Values, other: Values) -> list[Formula]:
        assert self.theorem.function is not None
        known = self._agree(self.theorem.function, one, other, self._viewer).formula
        return [
            known,
            *self.system.assumed(self.claim.assumed, one),
            *self.system.assumed(self.claim.assumed, other),
        ]

    def looks_the_same(self) -> Obligation:
        system, one, other = self.system, self.system.now, self.twin
        goals = [self._agree(function, one, other) for function in self.spec.observables.values()]
        goals += [self._agree(function, one, other, self._viewer) for function in self.spec.views.values()]
        over = system.is_over(one)

        def same(left: Formula, right: Formula, meaning: str) -> Conjunct:
            return Conjunct(or_(over, eq(left, right)), self.theorem.span, meaning=meaning)

        for is_chance in (True, False):
            actions = [each for each in self.spec.actions.values() if each.is_chance == is_chance]
            for actor in system.universe.domain(actions[0].actor.type) if actions else ():
                to_move = [
                    any_of(system.can_play(each, state, (actor,)) for each in actions)
                    for state in (one, other)
                ]
                goals.append(same(to_move[0], to_move[1], "the same actors are to move in both"))
        for action in self.spec.actions.values():
            if not action.is_chance:
                move = (self._viewer, *system.unknown_move(action, f"try.{action.name}")[1:])
                legal = [system.guards(action, state, move) for state in (one, other)]
                goals.append(
                    same(legal[0], legal[1], f"the player's `{action.name}` is legal in both or neither")
                )
        return Obligation(
            system,
            self._alike(one, other),
            goals,
            {"one state": one, "the other": other},
            values=self._shown_viewer,
        )

    def shows_nothing(self, action: Action, one: Transition) -> Obligation:
        """That everybody may see the move: in the other state it is legal too, and chance is as likely to make it.

        Of a move that makes the secret, the others see only the actor and the action.
        """
        system, theorem, other = self.system, self.theorem, self.twin
        if theorem.is_exact:
            claims = self._tells_only_what_is_open(action, one, other)
        elif theorem.is_made_by(action.name):
            claims = {"the actor has such a move in both": system.can_play(action, other, one.move[:1])}
        else:
            claims = {"the move is legal in both": system.guards(action, other, one.move)}
            if action.is_chance:
                claims |= self._is_as_likely(action, one.now, other)
        is_out = self._is_out(one)
        return Obligation(
            system,
            [one.is_legal, *self._alike(one.now, other)],
            [
                Conjunct(or_(is_out, claim), theorem.span, meaning=meaning)
                for meaning, claim in claims.items()
            ],
            {"one state": one.now, "the other": other},
            one.move,
            values=self._shown_viewer,
        )

    def _is_out(self, move: Transition) -> Formula:
        until = self.theorem.until
        return until is not None and self.system.encoder.call(until, (), move.now, move.after)

    def _is_as_likely(self, action: Action, one: Values, other: Values) -> dict[str, Formula]:
        outcome = self.system.unknown_move(action, "any_outcome")
        odds = (self.system.odds(action, state, outcome) for state in (one, other))
        return {"each outcome has the same odds in both": eq(*odds)}

    def _tells_only_what_is_open(self, action: Action, one: Transition, other: Values) -> dict[str, Formula]:
        system, opened = (
            self.system,
            replace(action, guards=tuple(each for each in action.guards if each.is_open)),
        )
        seen = tuple(
            None if each.name in action.concealed else it
            for each, it in zip(action.locals, one.move, strict=True)
        )
        is_as_open = not opened.guards or system.can_play(opened, other, seen)
        claims = {
            "the guards that are not open hold in both": implies(
                is_as_open, system.can_play(action, other, seen)
            )
        }
        return claims | (self._is_as_likely(action, one.now, other) if action.has_public_odds else {})

    def _looking_the_same(self, action: Action, move: Values) -> Values:
        """Any move that the viewer cannot tell from this one."""
        is_own = not action.is_chance and eq(move[0], self._viewer)
        pairs = zip(action.locals, move, self.system.unknown_move(action, "twin_move"), strict=True)
        return tuple(
            choose(is_own, it, any) if each.name in action.concealed else it for each, it, any in pairs
        )

    def _show_the_same(self, action: Action, *moves: Transition) -> Formula:
        """To the viewer: as many things, and at each place in their order the same."""
        system, sides, totals = self.system, [], []
        for move in moves:
            shown, places = list[Shown](), list[tuple[Formula, Number, Shown]]()
            system.encoder.step(action.effect, move.move, move.now, shown)
            for each in shown:
                is_seen = and_(
                    each.path, system.universe.lookup(self.spec.players, each.audience, self._viewer)
                )
                places.append((is_seen, added_up(seen for seen, _, _ in places), each))
            sides.append(places)
            totals.append(added_up(seen for seen, _, _ in places))
        return all_of(
            [
                eq(*totals),
                *(
                    implies(
                        and_(here, there, eq(place, its_place)),
                        one.statement.name == other.statement.name
                        and equal(one.statement.value.type, one.value, other.value),
                    )
                    for (here, place, one), (there, its_place, other) in product(*sides)
                ),
            ]
        )

    def stays_alike(self, action: Action, one: Transition) -> Obligation:
        system, theorem = self.system, self.theorem
        assert theorem.function is not None
        makes_it = theorem.is_made_by(action.name)
        move = (one.move[0], *system.unknown_move(action, "twin_move")[1:]) if makes_it else one.move
        move = self._looking_the_same(action, move) if theorem.is_exact else move
        other = system.transition(action, self.twin, move, self.spec.variables)
        hypotheses = [one.is_legal, other.is_legal, *self._alike(one.now, other.now)]
        if theorem.is_exact:
            hypotheses.append(self._show_the_same(action, one, other))
        goals = [
            Conjunct(
                equal(variable.type, one.after[slot], other.after[slot]),
                variable.span,
                meaning=f"`{variable.name}` is the same in both afterwards",
            )
            for slot, variable in enumerate(self.spec.variables.values())
            if variable.name not in theorem.kept_in
        ]
        known = self._agree(theorem.function, one.after, other.after, self._viewer)
        if makes_it:
            hypotheses.append(known.formula)
        else:
            goals.append(known)
        is_out = all_of(map(self._is_out, (one, other)))
        goals = [replace(each, formula=or_(is_out, each.formula)) for each in goals]
        states = {
            "before": one.now,
            "the other, before": other.now,
            "after": one.after,
            "the other, after": other.after,
        }
        return Obligation(system, hypotheses, goals, states, one.move, values=self._shown_viewer)
