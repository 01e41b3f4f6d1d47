"""The legal moves of an action, as terms."""

from dataclasses import dataclass
from functools import partial

from rulewright.compiler import terms as t
from rulewright.compiler.loops import gather, solution, substitute
from rulewright.compiler.lowering import Lowering, arguments
from rulewright.compiler.terms import Term, choice, make
from rulewright.ir.analysis import bounds
from rulewright.ir.spec import Action
from rulewright.ir.types import INT
from rulewright.semantics.rules import numbers_to_try


@dataclass(frozen=True)
class Choices:
    """The unknowns of a move, and the condition on which they make it legal."""

    #: The actor and then the arguments: each an unknown, or the one value that it can have.
    args: list[Term]
    condition: Term
    #: The bit mask of each finite unknown's values.
    domains: dict[Term, Term]
    #: The limits of each integer for which every number within them will do.
    ranges: dict[Term, tuple[Term, Term]]
    #: The numbers to try for each other integer.
    trials: dict[Term, Term]

    def given(self, unknown: Term, value: Term) -> "Choices":
        done = {unknown: value}

        def known(term: Term) -> Term:
            return substitute(term, unknown, done)

        return Choices(
            list(map(known, self.args)),
            known(self.condition),
            {each: domain for each, domain in self.domains.items() if each is not unknown},
            {each: (known(low), known(high)) for each, (low, high) in self.ranges.items()},
            {each: known(numbers) for each, numbers in self.trials.items() if each is not unknown},
        )

    def listed(self, entry: Term) -> Term:
        """A tuple with the entry for each legal move, in the order of `Rules.legal_moves`."""
        found = choice(self.condition, make(t.TUPLE, entry), t.EMPTY)
        for unknown, source in reversed([*self.domains.items(), *self.trials.items()]):
            found = gather(t.CONCAT, unknown, source, t.TRUE, found, over_set=unknown in self.domains)
        return found

    def with_ranges(self) -> list[Term]:
        """`args`, with its pair of limits for each integer that has a range."""
        return [make(t.TUPLE, *self.ranges[each]) if each in self.ranges else each for each in self.args]


def choices(lowering: Lowering, action: Action, *, spelt_out: bool = False) -> Choices:
    """If `spelt_out`, every integer is tried, even where a range would do."""
    locals = action.locals
    unknowns = arguments(len(locals))
    scope = lowering.scope(action.effect, unknowns)
    condition = make(t.AND, *(lowering.value(guard.condition, scope) for guard in action.guards))
    domains, ranges, trials = {}, {}, {}
    for local, unknown in zip(locals, unknowns, strict=True):
        if local.type != INT:
            domains[unknown] = lowering.every(local.type)
            continue
        limits = bounds(action, local)
        low = _extreme("max({})", [lowering.value(each, scope) for each in limits.lows])
        high = _extreme("min({})", [lowering.value(each, scope) for each in limits.highs])
        if limits.others or spelt_out:
            trials[unknown] = t.call(partial(numbers_to_try, local), low, high)
        else:
            ranges[unknown] = low, high
            example = next((limit for limit in (low, high) if limit is not t.NONE), t.ZERO)
            condition = substitute(condition, unknown, {unknown: example})
    return _solved(Choices(unknowns, condition, domains, ranges, trials))


def _solved(chosen: Choices) -> Choices:
    """Without the unknowns that the state alone decides, as it mostly does the actor."""
    for unknown, domain in chosen.domains.items():
        only = t.ZERO if domain is t.ONE else solution(unknown, chosen.condition)
        if only and not any(map(only.depends_on, (*chosen.domains, *chosen.trials))):
            return _solved(chosen.given(unknown, only))
    return chosen


def _extreme(template: str, limits: list[Term]) -> Term:
    if len(limits) > 1:
        return make(template, make(t.TUPLE, *limits))
    return limits[0] if limits else t.NONE
