"""The longest trail as code. It tries them all, as `semantics.trails` does."""

from rulewright.compiler.vectors import Stored, Vector, Vectors, width_of
from rulewright.compiler.wasm import Word, select, word


def longest_trail(caller: Vectors, edges: Vector, firsts: Vector, seconds: Vector, stops: Vector) -> Word:
    """`firsts` and `seconds` have the two ends of each edge."""
    module = caller.code.module
    longest, given = module.room(1), (edges, firsts, seconds, stops)
    unused, *ends, stopping = copies = [Stored(module.room(width_of(each)), width_of(each)) for each in given]
    for copy, each in zip(copies, given, strict=True):
        caller.assign(copy, each)

    # It goes on from where a trail of some length has come to. One of no length may begin anywhere.
    code = module.function(2)
    vectors, (here, length) = Vectors(code), code.parameters
    code.store(longest, select(longest.load().is_less(length), length, longest.load()))
    code.return_if(length.is_set & vectors.has(stopping, here))
    code.burn(vectors.size(unused) * 30)
    with vectors.members(unused) as edge:
        for near, far in (ends, ends[::-1]):
            with code.when(length.is_zero | near.place[edge].load().equals(here)):
                vectors.update(unused, edge >> 6, Word.__xor__, word(1) << edge)
                code.call(code.name, [far.place[edge].load(), length + 1])
                vectors.update(unused, edge >> 6, Word.__xor__, word(1) << edge)

    caller.code.store(longest, 0)
    caller.code.call(code.name, [word(0), word(0)])
    return caller.code.let(longest.load())
