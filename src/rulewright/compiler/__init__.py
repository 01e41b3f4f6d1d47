"""From the typed IR to native code, by way of WebAssembly.

1. `lowering`, `steps` and `listing` turn formulas, effects and guards into `terms` over the words of a `layout`, with
   calls inlined and with all that is not among the `settings` folded in.
2. `loops` and `masks` do away with as many loops as they can.
3. `emit` writes what is left as `wasm`: the `writer` shares the work, and `operations` and `control` spell it out.
4. A `machine` compiles and runs that, when `rules` first asks it of a game's `builds`.

Every term is pure, so it may be shared, moved or dropped at will. Native code never gives a wrong answer for want of
room: it stops with `Overflow`, and the interpreter does that piece of work instead.
"""

from rulewright.compiler.rules import rules_for, tuned_rules

__all__ = ["rules_for", "tuned_rules"]
