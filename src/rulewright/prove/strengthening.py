"""Finding the invariants without which a step fails, by the states in which it does.

Each round asks for such a state, and rules it out: by an invariant that is known or, if it meets them all, by new
helpers. Once no state is left, the solver says which of them it needed. Nothing here is trusted, for the step is then
proved afresh from those, and each of them is proved in its turn.
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import islice, product

from rulewright.infer.clauses import Reading, separating
from rulewright.infer.helpers import Helper, helper_from, id_of
from rulewright.infer.measures import Wording
from rulewright.ir import nodes as ir
from rulewright.ir import types
from rulewright.ir.analysis import all_guards, body_of, functions_called, reach
from rulewright.ir.source import Diagnostic
from rulewright.ir.spec import Action, Spec, Theorem
from rulewright.ir.types import Type
from rulewright.prove.boards import TooLarge
from rulewright.prove.cases import parameters_sizing
from rulewright.prove.checking import BRIEFLY, Checker
from rulewright.prove.claims import Claim
from rulewright.prove.countermodels import Countermodel, examine
from rulewright.prove.counting import counts_in
from rulewright.prove.instances import Breadth
from rulewright.prove.obligations import COROLLARY, OPENING
from rulewright.prove.secrecy import Secrecy
from rulewright.prove.symbolic import NeedsGrounding
from rulewright.prove.terms import OPAQUE, Formula, Number, all_of, subterms
from rulewright.semantics.interpreter import Frame, Values

_ROUNDS = 20
#: A known invariant comes before any guess if it has so many terms at most. A binder or a count is as several.
_LIGHT, _OPAQUE = 600, 80
#: How many known ones are taken in a round, and how far-fetched one is that is not light.
_MOST_KNOWN, _FAR_FETCHED = 6, 3.0
#: Of a type with more values, a helper is sought for this many.
_FEW_VALUES = 6
_CELLS = 4
#: The nodes of a small definition, with those that it calls.
_SMALL = 100


#: What it counts as to look for new helpers once.
_WORK = 150
#: After a query that takes more, the search keeps to the move and the part of the goal that have failed.
_SLOW = 300


@dataclass
class Search:
    """For the invariants that one step of one claim needs."""

    claim: Claim
    #: Those that have ruled out some state, each with how far-fetched it is.
    tried: dict[Theorem, float]
    #: The last state in which the step failed, which is the most plausible.
    model: Countermodel | None = None
    has_given_up: bool = False
    #: Whether it has stopped for want of evidence.
    wants_helpers: bool = False


class Strengthener:
    def __init__(self, checker: Checker, action: Action | None) -> None:
        self._checker, self.action, self.system, self.solver = checker, action, checker.system, checker.solver
        self.evidence, system = checker.task.evidence, checker.system
        self.wording = Wording(system.spec)
        #: What other claims of this step have needed.
        self.found: dict[str, Theorem] = {}
        self.number: Callable[[int, tuple[Hashable, ...], Values], Number | None] = cache(self._number)
        self._formula = cache(self._encoded)
        self._size = cache(lambda it: sum(_OPAQUE if each.op in OPAQUE else 1 for each in subterms([it])))

    def extend(self, search: Search, *, is_hasty: bool = False, is_bare: bool = False) -> bool:
        """Whether the claim has got invariants that settle the obligation at which the checker has stopped.

        After a slow query it makes the next easier: it leaves long counts open, and then keeps to one move. If it
        is hasty, it gives up instead of the latter.
        """
        obligation, claim, meter = self._checker.last, search.claim, self.solver.meter
        task = self._checker.task
        assert obligation is not None
        states = (
            self.system.now,
            *([Secrecy(self.system, claim).twin] if claim.theorem.kind == "secret" else []),
        )
        search.model, search.has_given_up, is_cube = None, False, False
        # Full instances are dear, and only a claim about the board's shape is likely to need them.
        shallow_rounds = (
            0
            if _is_about_the_board(spec := self.system.spec, spec.formula_of(claim.theorem))
            else _ROUNDS // 2
        )
        for number in range(_ROUNDS // 4 * (1 + task.patience) if task.step == COROLLARY else _ROUNDS):
            breadth = Breadth.OUTER if number < shallow_rounds else Breadth.FOCUSED
            ranked = sorted(
                (it for it in search.tried if it not in claim.assumed), key=search.tried.__getitem__
            )
            before, formulas = meter.spent, [self._formula(each, states) for each in ranked]
            can_be_bare = not is_bare and bool(counts_in(*obligation.given, *formulas))
            solver = self.solver.scaled(BRIEFLY if can_be_bare else 1)
            found = examine(obligation, Breadth.BARE if is_bare else breadth, solver, task.cache, formulas)
            if isinstance(found, list):
                needed = [ranked[at] for at in found]
                self.found |= {each.id: each for each in needed if each.formula}
                search.claim, search.tried = replace(claim, assumed=(*claim.assumed, *needed)), {}
                return bool(needed)
            search.model = found or search.model
            if not found and can_be_bare:
                is_bare = True
            elif not found or meter.spent > before + _SLOW:
                if (
                    (is_hasty and not (found and self.system.universe.sorts))
                    or not search.model
                    or (is_cube and not found)
                ):
                    search.has_given_up = True
                    return False
                obligation, is_cube = obligation if is_cube else search.model.cube(), True
            if found:
                more = self._against(search, found, states)
                if not more and (
                    number >= shallow_rounds or search.wants_helpers or not self.system.universe.sorts
                ):
                    break
                search.tried, shallow_rounds = search.tried | more, shallow_rounds if more else 0
        search.has_given_up = is_bare  # The states that it has seen may be impossible.
        return False

    def _against(self, search: Search, model: Countermodel, states: Sequence[Values]) -> dict[Theorem, float]:
        """Invariants that rule the model out, each with how far-fetched it is. Before the opening, none holds."""
        claim, task = search.claim, self._checker.task
        if task.step == OPENING or (model.is_doubtful and not task.patience):
            return {}
        taken = {each.id for each in (claim.theorem, *claim.assumed, *search.tried)}
        known = {
            it: self._formula(it, states) for it in (*claim.spare, *self.found.values()) if it.id not in taken
        }
        doubtful = sorted(
            (it for it in known if not model.value(known[it])), key=lambda it: self._size(known[it])
        )
        broken = [it for it in doubtful if model.value(known[it]) is False and model.matters(known[it])]
        if light := [each for each in broken if self._size(known[each]) <= _LIGHT or each.is_helper]:
            return dict.fromkeys(light[:_MOST_KNOWN], 0.0)
        # What the model leaves open, such as whether some cells are connected, may be just what the step lacks.
        if unsettled := [
            it for it in doubtful if model.value(known[it]) is None and self._size(known[it]) <= _LIGHT
        ]:
            return dict.fromkeys(unsettled[:2], 1.0)
        if claim.infers and not self.evidence:
            search.wants_helpers = True
            return {}
        taken |= {*task.rejected, *(each.id for each in known)}
        guesses = (
            each for state in states if claim.infers for each in self._guesses(claim, model, state, taken)
        )
        return dict(guesses) or dict.fromkeys(broken[:1] or doubtful[:_MOST_KNOWN], _FAR_FETCHED)

    def _encoded(self, theorem: Theorem, states: Sequence[Values]) -> Formula:
        with suppress(NeedsGrounding, TooLarge):
            if self._checker.is_played(theorem):
                return all_of(part for state in states for part in self.system.assumed([theorem], state))
        return True

    def _guesses(
        self, claim: Claim, model: Countermodel, state: Values, taken: Collection[str]
    ) -> Iterator[tuple[Theorem, float]]:
        """A corollary gets only plain ones, for a far-fetched one is likely the claim itself in other words."""
        assert self.evidence is not None
        self.solver.meter.charge(_WORK)
        is_modest = self._checker.task.step == COROLLARY or (
            isinstance(claim.theorem, Helper) and claim.theorem.is_bold
        )
        suspect = _Suspect(self, claim, model, state)
        for guess in separating(
            self.evidence, self.wording, suspect, lambda it: id_of(it) not in taken, is_modest=is_modest
        ):
            if guess.cost <= _FAR_FETCHED or not is_modest:
                with suppress(Diagnostic):  # It may pass one of the limits on a formula's size.
                    yield helper_from(self.wording.names, guess.text, is_bold=guess.is_bold), guess.cost

    def _number(self, measure: int, keys: tuple[Hashable, ...], state: Values) -> Number | None:
        assert self.evidence is not None
        names, body = self.evidence.measures[measure].opened()
        with suppress(NeedsGrounding, TooLarge):
            number: Number = self.system.encoder.whole(
                body, Frame(dict(zip(names, keys, strict=True)), state)
            )
            return number
        return None


@lru_cache(maxsize=4)
def _small_definitions(spec: Spec) -> list[str]:
    """A helper may call these, even if the step does not."""
    small = (it for it in spec.definitions.values() if not any(islice(reach(spec, it.body), _SMALL, None)))
    return [each.name for each in small if not _is_about_the_board(spec, each.body)]


def _is_about_the_board(spec: Spec, formula: ir.Expr | None) -> bool:
    nodes = reach(spec, *filter(None, [formula]))
    return any(
        isinstance(it, ir.Op) and it.operator in ("neighbours", "connected", "reachable", "distance")
        for it in nodes
    )


class _Suspect:
    def __init__(self, owner: Strengthener, claim: Claim, model: Countermodel, state: Values) -> None:
        assert owner.evidence is not None
        self._owner, self._evidence, self._model, self._state = owner, owner.evidence, model, state
        self._universe, spec = model.universe, owner.system.spec
        step = body_of(spec, owner.action.effect) if owner.action else all_guards(spec)
        formulas = [*step, *filter(None, [spec.formula_of(claim.theorem)]), *body_of(spec, spec.outcome)]
        self._functions = {"", *functions_called(spec, *formulas), *_small_definitions(spec)}
        self.read = cache(self._read)
        self.keys: Mapping[Type, Sequence[Hashable]] = {
            key: self._values(key) for key in self._evidence.sizes
        }

    def position(self, type: Type, key: Hashable) -> int | None:
        has_names = not isinstance(type, types.PlaceType | types.RecordType)
        is_sized = bool(parameters_sizing(self._owner.system.spec, type))
        return self._universe.domain(type)[key] if has_names and not is_sized else None

    def _read(self, measure: int, keys: tuple[Hashable, ...]) -> Reading | None:
        if self._evidence.measures[measure].function not in self._functions:
            return None
        if (number := self._owner.number(measure, keys, self._state)) is None:
            return None
        return Reading(self._model.value(number), self._model.matters(number))

    def _values(self, key: Type) -> Sequence[Hashable]:
        """Of many, those that the move and the failure name, and others that matter each in a way of its own."""
        model, universe, action = self._model, self._universe, self._owner.action
        if key in universe.sorts:
            return model.cells[universe.sorts[key]][:_CELLS]
        if universe.is_abstract(key):
            return []
        if len(domain := list(universe.domain(key))) <= _FEW_VALUES:
            return domain
        parts = zip(
            action.locals if action and model.obligation.states else (), model.obligation.move, strict=False
        )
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
