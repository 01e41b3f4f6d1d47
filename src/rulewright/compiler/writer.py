"""Where and how often a term is worked out.

A cheap term is worked out where it is first needed, and before a loop if the loop does not change it. A costly one
that is shared, or that a loop does not change, becomes a function which remembers its last answer. So it is worked out
at most once, and only if it is needed.
"""

import operator
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import NamedTuple

from rulewright.compiler.loops import Loop
from rulewright.compiler.terms import Term
from rulewright.compiler.vectors import NARROW, Stored, Vector, Vectors, words_of
from rulewright.compiler.wasm import Code, Module, Word

#: Python's stack is limited, so deeper parts become functions of their own.
_MOST_DEPTH = 30
#: A branch that the processor cannot foresee costs more than working out a term of this size in vain.
_TRIFLE = 12


class _Function(NamedTuple):
    code: Code
    result: Stored


class Shared:
    """What the functions of one module have in common."""

    def __init__(self, roots: list[Term], operation: Callable[["Writer", Term], Vector]) -> None:
        """The operation writes one term, and asks the writer for its operands."""
        self.module, self.operation = Module(), operation
        #: How often the unit has run. An answer is remembered for one run.
        self.calls = self.module.room(1)
        #: How many rounds the loops that carry a value have made, in the upper half of the word.
        self.rounds = self.module.room(1)
        self.uses = Counter[Term]()
        while roots:
            term = roots.pop()
            self.uses[term] += 1
            if self.uses[term] == 1:
                roots += term.args
        self._functions: dict[Term, _Function] = {}
        self._pending: list[Term] = []

    def function(self, term: Term) -> _Function:
        """It takes the term's variables, in the order of their names."""
        if term not in self._functions:
            result = Stored(self.module.room(term.width), term.width)
            self._functions[term] = _Function(self.module.function(len(term.free)), result)
            self._pending.append(term)
        return self._functions[term]

    def finish(self) -> None:
        while self._pending:
            code, result = self._functions[term := self._pending.pop()]
            question = [self.calls.load(), *code.parameters]
            last = Stored(self.module.room(len(question)), len(question))
            code.return_if(reduce(operator.and_, map(Word.equals, question, words_of(last))))
            writer = Writer(self, code, dict(zip(sorted(term.free), code.parameters, strict=True)))
            with code.metered():
                writer.vectors.assign(result, self.operation(writer, term))
            writer.vectors.assign(last, question)


class Writer:
    """Writes one function."""

    def __init__(self, shared: Shared, code: Code, variables: dict[str, Word]) -> None:
        self.shared, self.code, self.vectors = shared, code, Vectors(code)
        self.variables = variables
        #: The terms that have surely been worked out by this point.
        self.known: dict[Term, Vector] = {}
        #: The variable of the innermost loop.
        self._item: Term | None = None
        self._depth = 0

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is worked out within is not known after."""
        count = len(self.known)
        yield
        while len(self.known) > count:
            self.known.popitem()

    @contextmanager
    def only_if(self, test: Word) -> Iterator[None]:
        if test.known:
            yield
        else:
            with self.code.when(test), self.scope():
                yield

    def word(self, term: Term) -> Word:
        return words_of(self.value(term))[0]

    def value(self, term: Term) -> Vector:
        if not term.args and not term.is_costly:
            return self.shared.operation(self, term)
        if term in self.known:
            return self.known[term]
        if self._is_a_function(term):
            # The next call may have other arguments.
            found = self.vectors.copy(self._called(term)) if term.free else self._called(term)
        else:
            with self.deeper():
                found = self.shared.operation(self, term)
            if self.shared.uses[term] == 1 and not term.is_costly:
                return found
        self.known[term] = self.vectors.kept(found)
        return self.known[term]

    def entry(self, whole: Term, key: Term, width: int) -> Vector:
        """Of what a function gives, no more is copied than is asked for."""
        if whole in self.known or not whole.free or whole.width <= NARROW or not self._is_a_function(whole):
            return self.vectors.entry(self.value(whole), self.word(key), width)
        index = self.code.let(self.word(key))
        return self.vectors.copy(self.vectors.entry(self._called(whole), index, width))

    def _called(self, term: Term) -> Stored:
        function = self.shared.function(term)
        self.code.call(function.code.name, [self.variables[name] for name in sorted(term.free)])
        return function.result

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self._depth += 1
        yield
        self._depth -= 1

    def is_needed_here_alone(self, term: Term) -> bool:
        return term not in self.known and self.shared.uses[term] == 1 and not self._is_a_function(term)

    def _is_a_function(self, term: Term) -> bool:
        if not term.is_costly or not term.args or term.op == "listed":
            return False
        is_steady = self._item is not None and not term.depends_on(self._item)
        # Two loops can have one variable. What is known of the outer's item must not be taken for the inner's.
        is_shadowing = any(name in self.variables for name in term.bound)
        return is_steady or is_shadowing or self.shared.uses[term] > 1 or self._depth > _MOST_DEPTH

    def is_a_trifle(self, term: Term) -> bool:
        return term in self.known or (term.size <= _TRIFLE and not term.is_costly)

    @contextmanager
    def rounds(self, loop: Loop) -> Iterator[Word]:
        """What is written within runs for each item of the loop's source."""
        code, source, outer = self.code, loop.source, self._item
        for each in self._steady_parts(loop):
            self.known[each] = self.vectors.kept(self.value(each))
        if source.is_constant and not source.value & source.value + 1:
            count = source.value.bit_count()
            items = code.counting(count)
        else:
            members = self.vectors.kept(self.value(source))
            count = code.let(self.vectors.size(members))
            items = self.vectors.members(members)
        hidden, self._item = self.variables, loop.item
        with code.metered(count), items as item, self.scope():
            self.variables = hidden | {loop.item.value: item}
            yield item
        self.variables, self._item = hidden, outer

    def _steady_parts(self, loop: Loop) -> Iterator[Term]:
        """The largest cheap parts that are the same in every round."""
        pending, seen, ready = [loop.body, loop.where], set(), self.variables.keys() - {loop.item.value}
        while pending:
            if (term := pending.pop()) in seen or term in self.known or not term.args:
                continue
            seen.add(term)
            if not term.free <= ready or not term.width:
                if not term.is_costly or self.shared.uses[term] == 1:
                    pending += term.args
            elif not term.is_costly:
                yield term
