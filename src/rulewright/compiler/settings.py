"""What differs between the setups of a spec whose types are alike. Code that reads it from memory serves them all."""

from collections.abc import Hashable, Iterator
from functools import lru_cache

from rulewright.compiler.layout import MOST_WORDS, Layout, Overflow
from rulewright.ir import nodes as ir
from rulewright.ir.analysis import body_of, reach
from rulewright.ir.spec import Spec
from rulewright.ir.types import BOOL, sizes_of
from rulewright.semantics.interpreter import Interpreter


class Settings:
    def __init__(self, spec: Spec) -> None:
        sizes = (size for type in spec.types.values() for size in sizes_of(type))
        self._sizing = sorted({it.name for it in reach(spec, *sizes) if isinstance(it, ir.ParameterValue)})
        #: The readings, the parameters that size no type, and the constants that follow from those.
        self.formulas = list(self._open_choices(spec))
        choices = set(self.formulas)
        for name in spec.constants:
            within = (
                it
                for it in reach(spec, *body_of(spec, name))
                if isinstance(it, ir.ParameterValue | ir.InForce)
            )
            if not choices.isdisjoint(within):
                body = spec.definitions[name].body
                self.formulas.append(ir.Call(body.span, body.type, name, ()))

    def _open_choices(self, spec: Spec) -> Iterator[ir.Expr]:
        for id, ruling in spec.rulings.items():
            yield from (ir.InForce(ruling.span, BOOL, id, reading) for reading in ruling.readings)
        for name, parameter in spec.parameters.items():
            if name not in self._sizing:
                yield ir.ParameterValue(parameter.span, parameter.type, name)

    def sizes(self, interpreter: Interpreter) -> Hashable:
        """Equal for the setups that can share their code."""
        return tuple(interpreter.parameters[name] for name in self._sizing)

    def packed(self, interpreter: Interpreter, layout: Layout) -> bytes:
        kinds = [each.type for each in self.formulas]
        if layout.offsets(kinds)[-1] > MOST_WORDS:
            raise Overflow
        return layout.row_packer(kinds)(map(interpreter.value, self.formulas))


settings_of = lru_cache(maxsize=16)(Settings)
