"""The states in which a solver has seen an obligation fail."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from rulewright.ir.types import Type
from rulewright.prove import smtlib
from rulewright.prove.abridging import OMITTED
from rulewright.prove.claims import Obligation
from rulewright.prove.encoder import Conjunct
from rulewright.prove.evaluation import Model
from rulewright.prove.instances import Breadth
from rulewright.prove.solvers import Answer, Solver
from rulewright.prove.symbolic import Symbolic, leaves
from rulewright.prove.terms import (
    BOOL,
    INT,
    Formula,
    Number,
    Symbol,
    Term,
    eq,
    is_cell,
    subterms,
    term,
    visible,
)
from rulewright.semantics.interpreter import Value
from rulewright.support.cache import Cache

_ARITHMETIC = ("not", "and", "or", "ite", "=", "<=", "+", "*", "div", "mod", "count")
#: Only the solver can give these a value.
_OPEN = ("forall", "connected", "reachable", "has_route", "route_length", "size")
#: A query can name hundreds of cells, which is too many for a binder within a binder.
_NEAREST = 5


class Countermodel(Model):
    """An abstract board has just the cells that the query names. A value that it leaves open is None."""

    def __init__(
        self, obligation: Obligation, values: Mapping[Term, Value], tried: Mapping[Term, bool]
    ) -> None:
        self.obligation, self.universe = obligation, obligation.system.universe
        self.cells, self._symbols, self._known = {}, {}, dict(values)
        self._matters: dict[Number, bool] = {}
        #: How many of a board's cells each quantifier has been tried on. The others may be anything.
        self._tried: dict[str, int] = {}
        for sort in self.universe.sorts.values():
            cells = [each for each in values if each.sort == sort]
            cells.sort(key=lambda each: (not tried.get(each), each not in tried))
            numbers = list(dict.fromkeys(values[each] for each in cells)) or [0]
            self._tried[sort] = len({values[each] for each in cells if each in tried}) or 1
            self._known |= {each: numbers.index(values[each]) for each in cells}
            #: Those that the move or the goal names come first.
            self.cells[sort] = [term("numbered", sort, at) for at in range(len(numbers))]
        for each in values:
            if isinstance(each.op, Symbol) or each.op == "beside":
                self._symbols[(each.op, *map(self.value, each.args))] = self._known[each]

    @cached_property
    def failing(self) -> list[Conjunct]:
        goals = self.obligation.goals
        return [each for value in (False, None) for each in goals if self.value(each.formula) is value]

    def cube(self) -> Obligation:
        """A far smaller obligation that fails here too: one part of the goal, for this very move."""
        obligation = self.obligation
        parts = (
            each for each in subterms(leaves(obligation.move)) if _is_constant(each) and not is_cell(each)
        )
        finite = [each for each in parts if each.sort == BOOL or getattr(each.op, "high", None) is not None]
        cases = (eq(each, self.value(each)) for each in finite)
        return replace(
            obligation, goals=self.failing[:1] or obligation.goals, cases=(*obligation.cases, *cases)
        )

    def concrete(self, type: Type, value: Symbolic) -> Value:
        return self.universe.concrete(type, value, lambda each: self.value(each) or 0, self.cells)

    @cached_property
    def causes(self) -> set[Symbol]:
        """The unknowns by which the move is legal and the goal fails. Of a false `and`, one false part is enough."""
        obligation, found, seen = self.obligation, set[Symbol](), set[Number]()
        pending: list[Number] = [*obligation.hypotheses[: bool(obligation.move)], *obligation.cases]
        pending += (each.formula for each in self.failing[:1])
        while pending:
            if not isinstance(each := pending.pop(), Term) or each in seen:
                continue
            seen.add(each)
            value, parts = self.value(each), each.args
            if each.op not in _ARITHMETIC:
                found |= {it.op for it in subterms([each]) if isinstance(it.op, Symbol)}
                continue
            if each.op == "ite" and (test := self.value(parts[0])) is not None:
                parts = parts[0], parts[1 if test else 2]
            elif each.op in ("and", "or") and value is (each.op == "or"):
                deciding = [part for part in parts if self.value(part) is value]
                parts = (next((part for part in deciding if part in seen), deciding[0]),)
            pending += parts
        return found

    @property
    def is_doubtful(self) -> bool:
        """Whether it rests on a value for a formula that was left out."""
        return any(each.name.startswith(OMITTED) for each in self.causes)

    def matters(self, value: Number) -> bool:
        """Whether it depends on one of the causes."""
        known = self._matters
        for each in subterms([value], lambda each: each not in known):
            if each not in known:
                parts = each.args
                # An entry that is looked up matters for what it is, and not for its key.
                if each.op == "ite" and not parts[0].free and (test := self.value(parts[0])) is not None:
                    parts = (chosen,) if isinstance(chosen := parts[1 if test else 2], Term) else parts
                known[each] = each.op in self.causes or any(known.get(part, False) for part in parts)
        return known.get(value, False)

    def _compute(self, each: Term, bound: Mapping[Term, int]) -> Value:
        if each.op in ("and", "or"):
            values, deciding = [self._value(arg, bound) for arg in each.args], each.op == "or"
            return deciding if deciding in values else None if None in values else not deciding
        if each.op in _OPEN or each.op in self.universe.meanings:
            return None
        if each.op == "ite" and self._value(each.args[0], bound) is None:
            return None
        if each.op != "ite" and each.op in (*_ARITHMETIC, "member"):
            values = [self._value(arg, bound) for arg in each.args]
            if None in values or (each.op in ("div", "mod") and not values[1]):
                return None
        return super()._compute(each, bound)

    def _cells_to_try(self, binder: Term) -> range:
        return range(self._tried[binder.args[0].sort])[: _NEAREST if binder.free else None]

    def _on_the_board(self, each: Term, args: list[Value]) -> Value:
        return self._symbols.get((each.op, *args), False) if each.op == "beside" else None


def examine(
    obligation: Obligation, breadth: Breadth, solver: Solver, cache: Cache, optional: Sequence[Formula]
) -> Countermodel | list[int] | None:
    """A model that meets the optional hypotheses too, or else the positions of those that rule out every model.

    None if the solver gives up.
    """
    flags = [term(Symbol(f"assumed.{at}"), BOOL) for at in range(len(optional))]
    query = obligation.assuming(list(map(_unless, flags, optional))).query(breadth)
    # The solver gives the values of constants alone, so each other unknown gets one.
    unknowns = [each for each in visible([*query.premises, query.goal]) if _is_unknown(each, breadth)]
    names = {
        each: each if _is_constant(each) else term(Symbol(f"shown.{at}"), each.sort)
        for at, each in enumerate(unknowns)
    }
    query.premises |= {eq(name, each): None for each, name in names.items() if name is not each}
    given = [_name(each) for each in flags]
    answer = _asked(solver, cache, query.script, given)
    if answer.answer == "unsat":
        return list(map(given.index, answer.needed))
    if answer.model is None:
        return None
    values = {
        each: answer.model.get(_name(name), False if each.sort == BOOL else 0) for each, name in names.items()
    }
    return Countermodel(obligation, values, query.cells)


def _asked(solver: Solver, cache: Cache, script: str, flags: list[str]) -> Answer:
    key = solver.key(script, flags)
    if cached := cache.get(key):
        return Answer(**cached)
    if (answer := solver.ask(script, wants_model=True, flags=flags)).answer in ("sat", "unsat"):
        cache.put(key, vars(answer))
    return answer


def _unless(flag: Term, formula: Formula) -> Term:
    return term("or", BOOL, term("not", BOOL, flag), formula)


def _is_unknown(each: Term, breadth: Breadth) -> bool:
    if each.op == "count":
        return breadth == Breadth.BARE
    is_plain = each.sort in (BOOL, INT) or is_cell(each)
    return is_plain and not each.free and each.op not in (*_ARITHMETIC, "forall")


def _is_constant(each: Term) -> bool:
    return isinstance(each.op, Symbol) and not each.args


def _name(constant: Term) -> str:
    assert isinstance(constant.op, Symbol)
    return smtlib.escaped(constant.op.name)
