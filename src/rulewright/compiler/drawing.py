"""One move of uniformly random play as one function, which draws a legal move without listing them all."""

from collections.abc import Sequence
from typing import NamedTuple

from rulewright.compiler import terms as t
from rulewright.compiler.emit import Function, compiled
from rulewright.compiler.listing import Choices, choices
from rulewright.compiler.loops import gather, substitute
from rulewright.compiler.lowering import AFTER, NOW, Lowering
from rulewright.compiler.terms import Term, choice, constant, entry, make, variable
from rulewright.ir.analysis import variables_read
from rulewright.ir.spec import Action, Theorem
from rulewright.semantics.interpreter import Value, Values
from rulewright.semantics.moves import OPEN_RANGE

#: Three random numbers from 0 below 1, which decide the action, its finite arguments and its integers.
_ACTION, _OPTION, _NUMBER = (variable(f"luck {position}") for position in range(3))


class _Draw(NamedTuple):
    #: Something that is true, or not empty, just if the action has a legal move.
    options: Term
    #: The actor and the arguments of one of its legal moves.
    args: list[Term]
    #: Whether that move has odds above 0, as it does unless none has.
    has_odds: Term


def random_move(lowering: Lowering) -> Function:
    """From a state and three random numbers to the next state followed by the packed move, or to None.

    The odds of each move are those of `policies.UNIFORM`. If they are all 0 in the chosen action, there is no move.
    """
    spec = lowering.spec
    draws = [(action, _draw(lowering, action)) for action in spec.actions.values()]
    possible = make(
        t.UNION,
        *(
            choice(make(t.NONEMPTY, draw.options), constant(1 << at), t.ZERO)
            for at, (_, draw) in enumerate(draws)
        ),
    )
    chosen = _pick(make("members({})", possible), _ACTION)
    results = []
    for action, draw in draws:
        result = make(t.TUPLE, lowering.step(action.effect, draw.args), constant(action.name), *draw.args)
        results.append(choice(draw.has_odds, result, t.NONE))
    goes_on = make(t.AND, make(t.IS_NONE, lowering.call(spec.outcome)), make(t.NONEMPTY, possible))
    return compiled(choice(goes_on, _switch(chosen, results), t.NONE), NOW, _ACTION, _OPTION, _NUMBER)


def _switch(number: Term, cases: list[Term], first: int = 0) -> Term:
    if len(cases) <= 1:
        return cases[0] if cases else t.NONE
    half = len(cases) // 2
    lower, upper = _switch(number, cases[:half], first), _switch(number, cases[half:], first + half)
    return choice(make(t.LESS, number, constant(first + half)), lower, upper)


def _pick(options: Term, luck: Term) -> Term:
    return make(t.GET, options, make("floor({} * len({}))", luck, options))


def _draw(lowering: Lowering, action: Action) -> _Draw:
    chosen = choices(lowering, action, spelt_out=action.is_chance)
    unknowns = [*chosen.domains, *chosen.trials]
    odds = lowering.value(action.odds, lowering.scope(action.effect, chosen.args)) if action.odds else None
    has_odds = make(t.LESS, t.ZERO, odds) if odds else t.TRUE
    if not unknowns:
        options, picked = chosen.condition, []
    elif len(unknowns) == 1 and (listed := _values_of(unknowns[0], chosen, odds)):
        options, picked = listed[0], [_pick(listed[1], _OPTION)]
        has_odds = t.TRUE
    else:
        options = chosen.listed(make(t.TUPLE, *unknowns))
        one = t.call(_weighted, options, chosen.listed(odds), _OPTION) if odds else _pick(options, _OPTION)
        picked = [entry(one, position) for position in range(len(unknowns))]
    for unknown, value in zip(unknowns, picked, strict=True):
        chosen, has_odds = chosen.given(unknown, value), substitute(has_odds, unknown, {unknown: value})
    luck, numbers = _NUMBER, {}
    for unknown, (low, high) in chosen.ranges.items():
        count = constant(OPEN_RANGE + 1) if high is t.NONE else make("({} - {} + 1)", high, low)
        scaled = make(t.TIMES, luck, count)
        numbers[unknown] = make(t.SUM, low, make("floor({})", scaled))
        luck = make("({} % 1)", scaled)
    return _Draw(options, [numbers.get(each, each) for each in chosen.args], has_odds)


def _values_of(unknown: Term, chosen: Choices, odds: Term | None) -> tuple[Term, Term] | None:
    """For the only unknown of a move: its options, and a tuple that holds each as often as its odds say."""
    if unknown not in chosen.domains:
        return None
    if odds is None:
        mask = gather(t.UNION, unknown, chosen.domains[unknown], chosen.condition, make(t.BIT, unknown))
        return mask, make("members({})", mask)
    if odds.op == t.COUNT and odds.args[1] is unknown and not (bag := odds.args[0]).depends_on(unknown):
        conditions = t.parts(t.AND, chosen.condition)
        if [each for each in conditions if each.depends_on(unknown)] == [make(t.IN, unknown, bag)]:
            is_due = make(t.AND, *(each for each in conditions if not each.depends_on(unknown)))
            return make(t.AND, is_due, make(t.NONEMPTY, bag)), bag
    return None


def _weighted(options: Values, odds: Sequence[int], luck: float) -> Value:
    weights = [max(each, 0) for each in odds]
    rest = int(luck * sum(weights))
    for option, weight in zip(options, weights, strict=True):
        if (rest := rest - weight) < 0:
            return option
    return options[-1]


def invariants_kept(lowering: Lowering, invariants: Sequence[Theorem]) -> Function:
    """From a state in which the invariants hold and the next, to whether they still do."""
    kept = []
    for theorem in invariants:
        assert theorem.function is not None
        read = variables_read(lowering.spec, lowering.spec.definitions[theorem.function].body)
        slots = sorted(lowering.interpreter.slots[name] for name in read)
        untouched = make(t.AND, *(make("({} is {})", entry(NOW, slot), entry(AFTER, slot)) for slot in slots))
        kept.append(make(t.OR, untouched, lowering.call(theorem.function, (), AFTER)))
    return compiled(make(t.AND, *kept), NOW, AFTER)
