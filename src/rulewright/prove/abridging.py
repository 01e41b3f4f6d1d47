"""Leaving unknown what is too large to write out. Few claims need all of the rules.

A formula that is left out becomes a new unknown each time. What is proved for all its values holds for the true one.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from rulewright.ir import nodes as ir
from rulewright.ir.types import IntType, MultisetType
from rulewright.prove import terms
from rulewright.prove.boards import TooLarge
from rulewright.prove.encoder import Encoder
from rulewright.prove.symbolic import Symbolic, Universe, leaves
from rulewright.semantics.interpreter import Frame

#: For all the times that one formula is written out, in entries of the results of operators.
_MOST_WORK = 1_000_000
_LONG_COUNT = 200
#: How the names of the unknowns begin.
OMITTED = "omitted."


class Omission(NamedTuple):
    expr: ir.Expr
    frame: Frame
    unknown: Symbolic


class _Overrun(Exception):
    """One of the formulas that are being written out has used up its work."""


class AbridgingEncoder(Encoder):
    def __init__(self, universe: Universe, parameters: Mapping[str, Symbolic], share: float = 1) -> None:
        super().__init__(universe, parameters)
        self._most = int(_MOST_WORK * share)
        self.omissions: list[Omission] = []
        self._work = 0
        #: For each formula that is under way, the work at which it runs out.
        self._deadlines: list[int] = []
        self._spent = Counter[int]()

    def whole(self, expr: ir.Expr, frame: Frame) -> Symbolic:
        # Under a binder, one unknown would have to stand for many values. On an abstract board any formula may be.
        if self.universe.sorts or terms.is_under_a_binder():
            return self.value(expr, frame)
        if self._spent[id(expr)] < self._most:
            start, deadline = self._work, self._work + self._most - self._spent[id(expr)]
            self._deadlines.append(min([deadline, *self._deadlines[-1:]]))
            try:
                return self.value(expr, frame)
            except (TooLarge, _Overrun) as error:
                # The innermost that has had a good part of the work takes the blame.
                if isinstance(error, _Overrun) and deadline - self._work > self._most // 2:
                    raise
                self._spent[id(expr)], self._work = self._most, start
            finally:
                self._deadlines.pop()
                self._spent[id(expr)] += self._work - start
        return self._omitted(expr, frame)

    def _omitted(self, expr: ir.Expr, frame: Frame) -> Symbolic:
        unknown = self.universe.unknown(expr.type, f"{OMITTED}{len(self.omissions)}")
        self.omissions.append(Omission(expr, frame, unknown))
        return unknown

    def _operate(self, expr: ir.Op, args: list[Symbolic]) -> Symbolic:
        self._work += max((len(each) for each in args if isinstance(each, tuple)), default=1)
        if self._deadlines and self._work > self._deadlines[-1]:
            raise _Overrun
        return super()._operate(expr, args)


class SummarisingEncoder(AbridgingEncoder):
    """Of a long count of the state that no claim names, it keeps only that it is not negative.

    That the bank loses what the players gain is true of any amounts, and far easier to see for those.
    """

    def __init__(
        self, universe: Universe, parameters: Mapping[str, Symbolic], named: Collection[str]
    ) -> None:
        super().__init__(universe, parameters)
        definitions = (
            each for name, each in self.spec.definitions.items() if name not in named and self._reads[name]
        )
        self._counts = {
            id(each.body) for each in definitions if isinstance(each.body.type, IntType | MultisetType)
        }

    def whole(self, expr: ir.Expr, frame: Frame) -> Symbolic:
        start, value = self._work, super().whole(expr, frame)
        is_long = self._work - start > _LONG_COUNT and id(expr) in self._counts
        if not is_long or self.universe.sorts or terms.is_under_a_binder() or not leaves(value):
            return value
        # What is built on a summary, such as a share of it, is likely what the claim rests on.
        if any(getattr(each.op, "name", "").startswith(OMITTED) for each in terms.subterms(leaves(value))):
            return value
        self._work, unknown = start, self._omitted(expr, frame)
        if isinstance(value, terms.Term) and terms.is_never_negative(value):
            unknown = terms.term(unknown.op._replace(low=0), terms.INT)
            self.omissions[-1] = Omission(expr, frame, unknown)
        return unknown
