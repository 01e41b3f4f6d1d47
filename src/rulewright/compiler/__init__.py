"""From the typed IR to fast Python, for one setup at a time.

`lowering` turns formulas into `terms` over packed `values`, with calls inlined and with parameters and readings
folded in. `loops` and `masks` do away with as many loops as they can, and `emit` prints what is left as Python.
Every term is pure and total, so it may be shared, moved or dropped at will.
"""

from rulewright.compiler.rules import rules_for

__all__ = ["rules_for"]
