"""Effects without the statements on which some variables do not depend."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from rulewright.ir import nodes as ir
from rulewright.ir.analysis import further_steps, variables_read
from rulewright.ir.spec import Effect, Spec


def sliced(spec: Spec, effect: str, wanted: Collection[str], *, shows: bool = False) -> dict[str, Effect]:
    """With these effects, that one gives the wanted variables their true values. Others may keep their old ones.

    Unless it `shows`, nothing is shown.
    """
    cone, later = set(wanted), further_steps(spec, effect)
    while True:
        slicer = _Slicer(spec, cone, shows)
        for name in later:
            slicer.effect(name)
        # Only a further step reads what the move has written.
        read = variables_read(spec, *(each for it in slicer.effects.values() for each in _formulas(it.body)))
        if read <= cone:
            slicer.effect(effect)
            return slicer.effects
        cone |= read


def _formulas(statements: Sequence[ir.Statement]) -> Iterator[ir.Expr]:
    """Those that stand in the statements themselves, and not in the effects that they call."""
    for statement in statements:
        for child in ir.children(statement):
            yield from [child] if isinstance(child, ir.Expr) else _formulas([child])  # type: ignore[list-item]


class _Slicer:
    def __init__(self, spec: Spec, cone: set[str], shows: bool) -> None:
        self._spec, self._cone, self._shows = spec, cone, shows
        self.effects: dict[str, Effect] = {}

    def effect(self, name: str) -> Effect:
        if name not in self.effects:
            whole = self._spec.effects[name]
            self.effects[name] = replace(whole, body=self._block(whole.body, set()))
        return self.effects[name]

    def _block(self, statements: Sequence[ir.Statement], used: set[str]) -> tuple[ir.Statement, ...]:
        """It goes backwards, and adds to `used` the local names in what it keeps."""
        kept: list[ir.Statement] = []
        for statement in reversed(statements):
            if part := self._statement(statement, used):
                kept.insert(0, part)
                used |= {node.name for node in ir.walk(part) if isinstance(node, ir.Local)}
        return tuple(kept)

    def _statement(self, statement: ir.Statement, used: set[str]) -> ir.Statement | None:
        match statement:
            case ir.Assign(variable=variable):
                return statement if variable in self._cone else None
            case ir.Bind(name=name):
                return statement if name in used else None
            case ir.When():
                yes, no = self._block(statement.yes, used), self._block(statement.no, used)
                return replace(statement, yes=yes, no=no) if yes or no else None
            case ir.Each():
                body = self._block(statement.body, used)
                return replace(statement, body=body) if body else None
            case ir.Do(effect=effect):
                return statement if self.effect(effect).body else None
            case ir.Show():
                return statement if self._shows else None
