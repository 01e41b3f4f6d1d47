"""Finding the invariants without which a step fails, by the states in which it does.

Each round asks for such a state, and rules it out: by an invariant that is known or, if it meets them all, by new
helpers. Once no state is left, the solver says which of them it needed. Nothing here is trusted, for the step is then
proved afresh from those, and each of them is proved in its turn.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import product

from rulewright.infer.clauses import Reading, separating
from rulewright.infer.evidence import Evidence
from rulewright.infer.helpers import helper_from, id_of
from rulewright.infer.measures import Wording
from rulewright.ir import types
from rulewright.ir.analysis import all_guards, body_of, functions_called
from rulewright.ir.source import Diagnostic
from rulewright.ir.spec import Action, Theorem
from rulewright.ir.types import Type
from rulewright.prove.boards import TooLarge
from rulewright.prove.cases import parameters_sizing
from rulewright.prove.claims import Claim, Obligation
from rulewright.prove.countermodels import Countermodel, examine
from rulewright.prove.secrecy import Secrecy
from rulewright.prove.solvers import Solver
from rulewright.prove.symbolic import NeedsGrounding
from rulewright.prove.system import System
from rulewright.prove.terms import Formula, Number, Symbol, Term, all_of, subterms
from rulewright.semantics.interpreter import Frame, Values

_ROUNDS = 14
#: Of a type with more values, a helper is sought for this many.
_FEW_VALUES = 6
_CELLS = 4


@dataclass
class Search:
    """What became of the search for one obligation."""

    needed: list[Theorem] = field(default_factory=list)
    #: If it has failed: the most plausible state in which the step does, or None if the solver gave up.
    model: Countermodel | None = None


class Strengthener:
    def __init__(
        self,
        system: System,
        action: Action | None,
        solver: Solver,
        evidence: Evidence | None,
        rejected: Collection[str],
    ) -> None:
        self.system, self.action, self.solver = system, action, solver
        self.evidence, self.rejected = evidence, rejected
        self.wording = Wording(system.spec)
        #: What other claims of this step have needed.
        self.found: dict[str, Theorem] = {}
        self.number: Callable[[int, tuple[Hashable, ...], Values], Number | None] = cache(self._number)

    def search(self, claim: Claim, obligation: Obligation) -> Search:
        system, tried, last = self.system, dict[Theorem, float](), None
        states = [system.now, *([Secrecy(system, claim).twin] if claim.theorem.kind == "secret" else [])]
        spare = {each.id: each for each in (*claim.spare, *self.found.values()) if each not in claim.assumed}

        @cache
        def formula(theorem: Theorem) -> Formula:
            with suppress(NeedsGrounding, TooLarge):
                return all_of(part for state in states for part in system.assumed([theorem], state))
            return True

        for _ in range(_ROUNDS):
            ranked = sorted(tried, key=tried.__getitem__)
            _, found = examine(obligation, self.solver, list(map(formula, ranked)))
            if isinstance(found, list):
                needed = [ranked[at] for at in found]
                self.found |= {each.id: each for each in needed if each.is_inferred}
                return Search(needed)
            if found is None:
                if not obligation.pieces or not last:
                    break
                # The piece that has failed so far is easier than the whole.
                obligation = next(
                    (it for it in obligation.pieces if not last.value(it.goal)), obligation.pieces[0]
                )
                continue
            last = found
            more = {
                each: 0.0 for each in spare.values() if each not in tried and not found.value(formula(each))
            }
            if not more and claim.infers and self.evidence:
                taken = {*self.rejected, *spare, *(each.id for each in (*tried, *claim.assumed))}
                more = dict(each for state in states for each in self._guesses(claim, found, state, taken))
            if not more:
                break
            tried |= more
        return Search(model=last)

    def _guesses(
        self, claim: Claim, model: Countermodel, state: Values, taken: Collection[str]
    ) -> Iterator[tuple[Theorem, float]]:
        assert self.evidence is not None
        suspect = _Suspect(self, claim, model, state)
        for cost, text in separating(self.evidence, self.wording, suspect, lambda it: id_of(it) not in taken):
            with suppress(Diagnostic):  # It may pass one of the limits on a formula's size.
                yield helper_from(self.wording.names, text), cost

    def _number(self, measure: int, keys: tuple[Hashable, ...], state: Values) -> Number | None:
        assert self.evidence is not None
        names, body = self.evidence.measures[measure].opened()
        with suppress(NeedsGrounding, TooLarge):
            number: Number = self.system.encoder.whole(
                body, Frame(dict(zip(names, keys, strict=True)), state)
            )
            return number
        return None


class _Suspect:
    def __init__(self, owner: Strengthener, claim: Claim, model: Countermodel, state: Values) -> None:
        assert owner.evidence is not None
        self._owner, self._evidence, self._model, self._state = owner, owner.evidence, model, state
        self._universe, spec, obligation = model.universe, owner.system.spec, model.obligation
        assumed = set(owner.system.assumed(claim.assumed, owner.system.now))
        conditions = [each for each in obligation.hypotheses[:1] if each not in assumed]
        self._causes = model.causes(
            [*(each.formula for each in model.failing[:1]), *obligation.cases, *conditions]
        )
        self._matters: dict[Number, bool] = {}
        step = body_of(spec, owner.action.effect) if owner.action else all_guards(spec)
        formulas = [*step, *filter(None, [spec.formula_of(claim.theorem)]), *body_of(spec, spec.outcome)]
        self._functions = {"", *functions_called(spec, *formulas)}
        self.read = cache(self._read)
        self.keys = {key: self._values(key) for key in self._evidence.sizes}

    def position(self, type: Type, key: Hashable) -> int | None:
        has_names = not isinstance(type, types.PlaceType | types.RecordType)
        is_sized = bool(parameters_sizing(self._owner.system.spec, type))
        return self._universe.domain(type)[key] if has_names and not is_sized else None

    def _read(self, measure: int, keys: tuple[Hashable, ...]) -> Reading | None:
        if self._evidence.measures[measure].function not in self._functions:
            return None
        if (number := self._owner.number(measure, keys, self._state)) is None:
            return None
        known = self._matters
        for each in subterms([number], lambda each: each not in known):
            if each not in known:
                is_a_cause = isinstance(each.op, Symbol) and each.op in self._causes
                known[each] = is_a_cause or any(
                    known.get(arg, False) for arg in each.args if isinstance(arg, Term)
                )
        return Reading(self._model.value(number), isinstance(number, Term) and known[number])

    def _values(self, key: Type) -> Sequence[Hashable]:
        """Of many, those that the move and the failure name, and others that matter each in a way of its own."""
        model, universe, action = self._model, self._universe, self._owner.action
        if key in universe.sorts:
            return model.cells[universe.sorts[key]][:_CELLS]
        if universe.is_abstract(key):
            return []
        if len(domain := list(universe.domain(key))) <= _FEW_VALUES:
            return domain
        parts = zip(action.locals if action else (), model.obligation.move, strict=False)
        named = [model.concrete(key, value) for part, value in parts if part.type == key]
        named += [value for goal in model.failing[:1] for name, value in goal.bound if name.type == key]
        ways = {self._way(key, value): value for value in reversed(domain)}
        others = [ways[way] for way in sorted(ways, key=len, reverse=True) if way]
        return list(dict.fromkeys([*named, *others]))[:_FEW_VALUES]

    def _way(self, key: Type, value: Hashable) -> tuple[object, ...]:
        universe, found = self._universe, list[object]()
        for number, measure in enumerate(self._evidence.measures):
            if (
                measure.keys.count(key) == 1
                and not measure.cost
                and not any(map(universe.is_abstract, measure.keys))
            ):
                for keys in product(
                    *([value] if each == key else universe.domain(each) for each in measure.keys)
                ):
                    if (reading := self.read(number, keys)) and reading.matters:
                        found += [(number, reading.number)] * (1 + bool(reading.number))
        return tuple(found)
