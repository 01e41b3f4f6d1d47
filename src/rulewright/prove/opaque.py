"""Values that the solver knows only as functions of their operands: a history, and the longest trail.

Whatever is proved of any such functions holds of the true ones. The universe is told those, to test premises with.
"""

from collections.abc import Sequence

from rulewright.ir import nodes as ir
from rulewright.ir.types import HistoryType, Type
from rulewright.prove.symbolic import Symbolic, Universe
from rulewright.prove.terms import INT, Number, Symbol, Term, all_of, count, eq, ite, le, term, total
from rulewright.semantics.interpreter import Value


def extended(universe: Universe, type: HistoryType, history: Number, value: Symbolic) -> Number:
    """To the solver a history is a number, and 0 if it is empty. Its true value is the tuple of its flat values."""
    symbol = Symbol(f"extended.{_name(universe, type)}")
    universe.meanings[symbol] = lambda earlier, *flat: (*(earlier or ()), flat)
    return term(symbol, INT, history, *universe.flat(type.item, value))


def occurrences(universe: Universe, type: HistoryType, history: Number, value: Symbolic) -> Number:
    symbol, flat = Symbol(f"occurrences.{_name(universe, type)}", low=0), universe.flat(type.item, value)
    universe.meanings[symbol] = lambda earlier, *sought: (earlier or ()).count(sought)
    known: dict[Number, Number] = {0: 0}

    def within(history: Number) -> Number:
        if isinstance(history, Term) and history not in known:
            if history.op == "ite":
                known[history] = ite(history.args[0], *map(within, history.args[1:]))
            elif history.op in universe.meanings:
                earlier, *last = history.args
                known[history] = total([within(earlier), ite(all_of(map(eq, last, flat)), 1, 0)])
            else:
                known[history] = term(symbol, INT, history, *flat)
        return known[history]

    return within(history)


def trail(universe: Universe, operation: ir.Op, args: Sequence[Symbolic]) -> Number:
    """All that is known of it is that it is no longer than its edges are many."""
    kinds = [each.type for each in operation.args]
    flat = [part for kind, arg in zip(kinds, args, strict=True) for part in universe.flat(kind, arg)]

    def meaning(*numbers: Value) -> int:
        rest = iter(numbers)
        length: int = universe.interpreter.operate(operation, [universe.unflat(kind, rest) for kind in kinds])
        return length

    if not any(isinstance(each, Term) for each in flat):
        return meaning(*flat)
    symbol = Symbol(f"trail.{_name(universe, *kinds)}", low=0)
    universe.meanings[symbol] = meaning
    length, edges = term(symbol, INT, *flat), count(args[0])
    limited: Number = ite(le(length, edges), length, edges)
    return limited


def _name(universe: Universe, *kinds: Type) -> int:
    """A symbol takes operands of one list of types."""
    return universe.signatures.setdefault(kinds, len(universe.signatures))
