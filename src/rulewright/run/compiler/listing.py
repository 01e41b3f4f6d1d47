"""The legal moves of an action, as a term."""

from dataclasses import dataclass

from rulewright.lang.analysis import bounds
from rulewright.lang.spec import Action
from rulewright.lang.types import INT
from rulewright.run.compiler import terms as t
from rulewright.run.compiler.loops import gather, substitute
from rulewright.run.compiler.lowering import Lowering, Scope
from rulewright.run.compiler.terms import Term, choice, constant, make, variable


@dataclass(frozen=True)
class Choices:
    """What the player of an action chooses, and the condition on which the choice is legal."""

    #: The actor and then the arguments, as variables.
    unknowns: list[Term]
    #: The bit mask of each finite unknown's values.
    domains: dict[Term, Term]
    #: The limits of each integer for which every number within them will do.
    ranges: dict[Term, tuple[Term, Term]]
    #: The numbers to try for each other integer.
    trials: dict[Term, Term]
    condition: Term
    scope: Scope

    def listed(self, entry: Term) -> Term:
        """A tuple with the entry for each legal choice, in the order of `Rules.legal_moves`."""
        found = choice(self.condition, make(t.TUPLE, entry), t.EMPTY)
        for unknown, source in reversed([*self.domains.items(), *self.trials.items()]):
            found = gather(t.CONCAT, unknown, source, t.TRUE, found, over_set=unknown in self.domains)
        return found

    def parts(self) -> list[Term]:
        """The unknowns, with its pair of limits for each that has a range."""
        return [make(t.TUPLE, *self.ranges[each]) if each in self.ranges else each for each in self.unknowns]


def choices(lowering: Lowering, action: Action) -> Choices:
    locals = (action.actor, *action.arguments)
    unknowns = [variable(f"choice {position}") for position in range(len(locals))]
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
        if limits.others:
            # Left as it is, for a constant source would be taken for a tuple.
            trials[unknown] = t.node("range({}, {})", (low, make(t.SUM, high, constant(1))))
        else:
            ranges[unknown] = low, high
            example = next((limit for limit in (low, high) if limit is not t.NONE), t.ZERO)
            condition = substitute(condition, unknown, {unknown: example})
    return Choices(unknowns, domains, ranges, trials, condition, scope)


def _extreme(template: str, limits: list[Term]) -> Term:
    return make(template, make(t.TUPLE, *limits)) if len(limits) > 1 else limits[0] if limits else t.NONE
