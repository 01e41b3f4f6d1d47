"""Supposing that one condition has come out wrong, just once. That tells where a mistake is, and not why."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from rulewright.conform.judging.discrepancies import Discrepancy
from rulewright.conform.judging.hypotheses import Hearing, Hypothesis, Interpreted, Sharing
from rulewright.ir.analysis import body_of, functions_called
from rulewright.ir.mutants import Mutant
from rulewright.ir.spec import Spec
from rulewright.ir.types import BOOL
from rulewright.semantics.interpreter import Values
from rulewright.semantics.rules import Rules


def lapsing_rules(
    spec: Spec, base: Spec, cases: Sequence[tuple[Discrepancy, Hearing]], is_late: Callable[[], bool]
) -> list[str]:
    """The rules that are a condition whose lapse gives most of the cases, and that use no other such rule."""

    def is_given(name: str, case: Discrepancy, hearing: Hearing) -> bool:
        start, plain = hearing.last_exchanges(1), _Lapse(spec, base, name, None)
        plain.reproduces(case, hearing, start)
        tried = takewhile(lambda _: not is_late(), plain.asked)
        return any(_Lapse(spec, base, name, args).reproduces(case, hearing, start) for args in tried)

    conditions = (
        name for name, it in base.definitions.items() if it.rule and it.body.type == BOOL and it.parameters
    )
    given = {name: sum(is_given(name, *each) for each in cases) for name in conditions}
    found = [name for name, count in given.items() if count == max(given.values()) and 2 * count > len(cases)]
    deepest = (name for name in found if not set(found) & set(functions_called(base, *body_of(base, name))))
    return [str(base.definitions[each].rule) for each in deepest]


class _Lapse(Hypothesis):
    def __init__(self, spec: Spec, base: Spec, function: str, args: Values | None) -> None:
        body = base.definitions[function].body
        super().__init__(spec, base, Mutant("lapse", "", body.span, function, body, body), {})
        self._args = args
        #: The arguments that the condition has been asked with.
        self.asked: dict[Values, None] = {}

    def _own(self, original: Rules) -> Rules:
        interpreter = Sharing(self._base, original.setup, original.setup.readings, self._touched)
        interpreter.altered[self.mutant.function] = self._flipped
        return Interpreted(original, interpreter)

    def _flipped(self, args: Values, truth: bool) -> bool:
        self.asked[args] = None
        return truth != (args == self._args)
