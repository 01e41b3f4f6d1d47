"""Replacing the quantifiers over cells by enough of their instances.

Left to itself, a solver follows "every site has a neighbour" from cell to cell without end. So a quantifier reaches
it as an unknown truth value, with facts that tie it to particular cells. Each fact is true of every finite board,
so `unsat` is a proof however few are given. And what remains is decidable, so a wrong claim gets a model, not a
timeout.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import partial
from itertools import combinations
from typing import Any

from rulewright.prove import graphs, smtlib
from rulewright.prove.linear import linearised
from rulewright.prove.terms import (
    BOOL,
    OPAQUE,
    OVER_CELLS,
    Formula,
    Number,
    Symbol,
    Term,
    added_up,
    all_of,
    and_,
    any_of,
    bind,
    body_at,
    eq,
    implies,
    is_cell,
    le,
    lt,
    member,
    not_,
    or_,
    term,
    visible,
)

#: Where instantiation stops. Full breadth suits small games only, and is not worth waiting for in large ones.
_MAX_FACTS = {False: 20_000, True: 4_000}
#: How often cells that only other facts mention may lead to further instances.
_ROUNDS = 4


class Breadth(IntEnum):
    """How much the solver is told. Each is tried when the one before it proves too little."""

    #: No quantifier is instantiated, and no long count is added up.
    BARE = 0
    #: The query's own quantifiers are, but not those inside their instances.
    OUTER = 1
    #: So are those inside the instances for the cells that the move or the goal names. The lemmas join in.
    FOCUSED = 2
    #: So are all.
    FULL = 3


class _Level(IntEnum):
    #: Within an instance that is not followed up. Quantifiers stay unknown.
    SHUT = 0
    #: Within an instance. A witness is tried only where a quantifier mentions something already said of it.
    NESTED = 1
    #: In the query itself. A witness is tried in every quantifier.
    TOP = 2
    GOAL = 3


_Shape = tuple[Any, ...]


class Query:
    """The hypotheses and the negated goal, with facts about the unknowns in them. `unsat` proves the goal."""

    def __init__(
        self,
        hypotheses: Sequence[Formula],
        goal: Formula,
        focus: Sequence[Term],
        breadth: Breadth,
        *,
        is_lemma: bool = False,
    ) -> None:
        self.goal, self.breadth = goal, breadth
        self.premises: dict[Formula, None] = dict.fromkeys(hypotheses)
        #: The cells that every quantifier is tried on, and whether each is in focus.
        self.cells: dict[Term, bool] = dict.fromkeys(focus, True)
        self._visited: dict[tuple[Term, bool], _Level] = {}
        self._universals: dict[Term, _Level] = {}
        self._instantiated: dict[tuple[Term, Term], _Level] = {}
        self._mentions: dict[_Shape, dict[Term, None]] = defaultdict(dict)
        self._board_terms: dict[Term, _Level] = {}
        self._related: set[tuple[Term, Term]] = set()

        self._visit(not_(goal), _Level.GOAL)
        for hypothesis in hypotheses:
            self._visit(hypothesis, _Level.TOP)
        if not is_lemma and breadth > Breadth.OUTER:
            for lemma in list(
                graphs.lemma_instances(
                    {each: level == _Level.GOAL for each, level in self._board_terms.items()}
                )
            ):
                self.add(lemma, _Level.TOP)
        if is_lemma:
            # A lemma is small enough to try every witness in every quantifier.
            self._instantiate()
            self.cells |= {cell: True for cells in self._mentions.values() for cell in cells}
        for _ in range(_ROUNDS):
            known = len(self.premises)
            self._instantiate()
            if breadth > Breadth.OUTER:
                self._relate_sets()
            if len(self.premises) == known:
                break

    @property
    def script(self) -> str:
        return smtlib.script([*self.premises, not_(self.goal)])

    @property
    def exported(self) -> str:
        """The script for other solvers. Z3 has methods of its own for `div` and `mod`, and so gets them as they are."""
        return smtlib.script(linearised([*self.premises, not_(self.goal)]))

    @property
    def is_exact(self) -> bool:
        """Whether nothing has been left out, so that a model is a real one and more breadth would not help."""
        hidden = OPAQUE if self.breadth == Breadth.BARE else OVER_CELLS
        return not any(each.op in hidden or is_cell(each) for each, _ in self._visited)

    @property
    def _has_room(self) -> bool:
        return len(self.premises) < _MAX_FACTS[self.breadth == Breadth.FULL]

    def add(self, fact: Formula, level: _Level = _Level.SHUT) -> None:
        if fact is not True:
            self.premises[fact] = None
            self._visit(fact, level)

    def _visit(self, formula: Formula, level: _Level) -> None:
        level = _Level.SHUT if self.breadth == Breadth.BARE else level
        pending: list[tuple[Number, bool]] = [(formula, True)]
        while pending:
            each, holds = pending.pop()
            if not isinstance(each, Term) or self._visited.get((each, holds), -1) >= level:
                continue
            self._visited[each, holds] = level
            if each.op == "every":
                if not each.free and level > _Level.SHUT:
                    self._open(each, holds, level)
            elif each.op in ("not", "and", "or"):
                pending += [(arg, holds != (each.op == "not")) for arg in each.args]
            else:
                if each.op not in OPAQUE:
                    pending += [(arg, either) for arg in each.args for either in (True, False)]
                if not each.free:
                    self._define(each, holds, level)

    def _open(self, quantifier: Term, holds: bool, level: _Level) -> None:
        if holds:
            self._universals[quantifier] = level
            return
        variable, body = quantifier.args
        witness = term("choice", variable.sort, variable, not_(body))
        self._note(witness, level)
        self.premises[or_(quantifier, not_(body_at(quantifier, witness)))] = None
        self._visit(not_(body_at(quantifier, witness)), level)

    def _note(self, cell: Term, level: _Level) -> None:
        if level >= _Level.TOP:
            self.cells[cell] = self.cells.get(cell, False) or level == _Level.GOAL

    def _define(self, each: Term, holds: bool, level: _Level) -> None:
        """What is known about a term that the solver takes for an unknown."""
        if each.op not in ("=", "ite", *OVER_CELLS):
            for cell in filter(is_cell, each.args):
                self._note(cell, level)
                self._mentions[_shape(each, cell)][cell] = None
        match each.op, each.args:
            case Symbol(_, low, high), _:
                self.add(and_(low is None or le(low, each), high is None or le(each, high)))
            case "member", (cells, cell) if cells.op == "set_of":
                definition = body_at(cells, cell)
                self.premises[eq(each, definition)] = None
                self._visit(definition if holds else not_(definition), level)
            case "beside", (one, other):
                self.add(and_(eq(each, graphs.beside(other, one)), implies(each, not_(eq(one, other)))))
            case "size" | "region", (variable, body):
                example = term("choice", variable.sort, variable, body)
                self._note(example, _Level.TOP)
                self.add(and_(le(0, each), implies(lt(0, each), body_at(each, example))))
                if each.op == "size" and isinstance(body, Term):
                    self.add(or_(lt(0, each), term("every", BOOL, variable, not_(body))), _Level.TOP)
                elif each.op == "size":
                    self.add(implies(body, lt(0, each)))
            case "count", formulas if self.breadth == Breadth.BARE:
                self.add(and_(le(0, each), eq(lt(0, each), any_of(formulas))))
                self.add(and_(le(each, len(formulas)), eq(eq(each, len(formulas)), all_of(formulas))))
            case "count", formulas:
                self.add(eq(each, added_up(formulas)))
            case "route_length", _:
                self.add(le(1, each))
            case "connected" | "reachable" | "has_route", _ if level > _Level.SHUT:
                self._board_terms[each] = level

    def _instantiate(self) -> None:
        # Instances bring new quantifiers, which this loop then reaches too.
        done: set[Term] = set()
        while pending := [each for each in self._universals if each not in done]:
            done.update(pending)
            for quantifier in pending:
                # No board is empty, so even a query that names no cell has one to try.
                if (sort := quantifier.args[0].sort) not in {cell.sort for cell in self.cells}:
                    self.cells[bind("choice", sort, lambda _: True)] = True
                for cell, level in list(self._cells_for(quantifier)):
                    if self._has_room and self._instantiated.get((quantifier, cell), -1) < level:
                        self._instantiated[quantifier, cell] = level
                        instance = body_at(quantifier, cell)
                        self.premises[implies(quantifier, instance)] = None
                        self._visit(instance, level)

    def _cells_for(self, quantifier: Term) -> Iterator[tuple[Term, _Level]]:
        variable, body = quantifier.args
        is_nested = self._universals[quantifier] == _Level.NESTED
        for cell, is_in_focus in self.cells.items():
            if cell.sort == variable.sort:
                needed = Breadth.FOCUSED if is_in_focus or is_nested else Breadth.FULL
                yield cell, _Level.NESTED if self.breadth >= needed else _Level.SHUT
        atoms = [each for each in visible([body]) if variable in each.args and each.free == {variable}]
        for atom in [each for each in atoms if each.op == "beside"] or atoms:
            yield from ((cell, _Level.SHUT) for cell in self._mentions.get(_shape(atom, variable), ()))

    def _relate_sets(self) -> None:
        """Two sets with the same cells are one set, so the board's functions agree on them."""
        sets = dict.fromkeys(arg for each in self._board_terms for arg in each.args if not is_cell(arg))
        for one, other in combinations(sets, 2):
            if one.sort == other.sort and (one, other) not in self._related and self._has_room:
                self._related.add((one, other))
                cell = bind("choice", graphs.cell_sort(one), partial(_differ_at, one, other))
                self.add(or_(eq(one, other), _differ_at(one, other, cell)))


def _differ_at(one: Term, other: Term, cell: Term) -> Formula:
    return not_(eq(member(one, cell), member(other, cell)))


def _shape(atom: Term, cell: Term) -> _Shape:
    return atom.op, *(None if arg is cell else arg for arg in atom.args)
