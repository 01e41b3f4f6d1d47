"""A unit as a module."""

from collections.abc import Iterable
from functools import partial
from itertools import groupby
from typing import NamedTuple

from rulewright.compiler import memory
from rulewright.compiler.masks import narrowed
from rulewright.compiler.operations import operation
from rulewright.compiler.terms import Term
from rulewright.compiler.units import Unit, answering
from rulewright.compiler.vectors import Stored, Vector, Vectors
from rulewright.compiler.wasm import Module, Place, Word, at
from rulewright.compiler.writer import Shared, Writer


class Driver:
    """A module with one job, for which it may run units. Others call it as `run`, and Python as `start`."""

    def __init__(self, module: Module | None = None) -> None:
        self.module, self.units = module or Module(), list[Unit]()
        self.code, start = self.module.function(export="run"), self.module.function(export="start")
        self.vectors = Vectors(self.code)
        start.store(at(memory.FUEL), memory.FULL_TANK)
        start.call(self.code.name)

    def run(self, unit: Unit) -> None:
        self.units.append(unit)
        self.code.call(self.module.imported())

    def ask(self, question: Term) -> Stored:
        self.run(answering(question))
        return Stored(at(memory.RESULT), question.width)

    @property
    def is_low_on_fuel(self) -> Word:
        """A long search returns to Python then, and so lets Ctrl-C in."""
        return at(memory.FUEL).load().is_less(memory.FULL_TANK // 2)


class _Change(NamedTuple):
    condition: Term
    value: Term
    #: Where it is written, or the unit that takes it as its arguments.
    target: Term | Unit


def driver_of(unit: Unit) -> Driver:
    better = partial(narrowed, done={})
    changes = [_Change(better(test), better(value), better(target)) for test, target, value in unit.writes]
    changes += (_Change(better(test), better(args), further) for test, further, args in unit.further)
    shared = Shared([term for change in changes for term in change if isinstance(term, Term)], operation)
    driver = Driver(shared.module)
    driver.code.store(shared.calls, shared.calls.load() + 1)
    writer = Writer(shared, driver.code, {})
    with driver.code.metered():
        by_condition = groupby(changes, key=lambda each: each.condition)
        groups = [_prepared(writer, test, group) for test, group in by_condition]
    for test, prepared in groups:
        with writer.only_if(test):
            for change, place, value in prepared:
                writer.vectors.assign(Stored(place, change.value.width), value)
                if isinstance(change.target, Unit):
                    driver.run(change.target)
    shared.finish()
    return driver


def _prepared(
    writer: Writer, condition: Term, changes: Iterable[_Change]
) -> tuple[Word, list[tuple[_Change, Place, Vector]]]:
    """Works out the condition, the places and the values, and keeps them where no write can change them."""
    test, prepared = writer.code.let(writer.word(condition)), []
    with writer.only_if(test):
        for change in changes:
            value = writer.value(change.value)
            copy = value if change.value.is_constant else writer.vectors.copy(value)
            place = _place(writer, change.target) if isinstance(change.target, Term) else at(memory.ARGS)
            prepared.append((change, place, copy))
    return test, prepared


def _place(writer: Writer, target: Term) -> Place:
    if target.op == "input":
        return at(target.value)
    offset = target.value if target.op == "field" else writer.word(target.args[1]) * target.width
    return writer.code.pin(_place(writer, target.args[0])[offset])
