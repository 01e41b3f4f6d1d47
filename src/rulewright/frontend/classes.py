"""The type checker for class statements: types, the state and rulings."""

import ast
from typing import cast

from rulewright.frontend.annotations import stored
from rulewright.frontend.boards import place_type
from rulewright.frontend.inference import expect
from rulewright.frontend.limits import check_type
from rulewright.frontend.modules import Declaration, StateClass
from rulewright.frontend.scope import Binding, Scope
from rulewright.frontend.syntax import NUMBERING, hyphenated, outside_name, text_of, without_text
from rulewright.ir import geometry
from rulewright.ir.spec import Reading, Ruling, StateVariable
from rulewright.ir.types import INT, EnumType, GridType, IndexType, PlaceType, RecordType

_SQUARE_STEPS = [(0, 1), (1, 0)]


def check_class(
    scope: Scope, declaration: Declaration, node: ast.ClassDef
) -> EnumType | IndexType | GridType | RecordType | StateClass | Ruling:
    name, text = declaration.name, declaration.text
    for base in node.bases:
        scope.meaning(base)  # It reports a name that is not imported.
    is_plain = len(node.bases) == 1 and not node.keywords and not node.decorator_list
    match scope.module.builtin(node.bases[0]) if is_plain else None:
        case "Enum":
            members = _assignments(scope, node, "medium = auto()")
            labels = [
                outside_name(member) if scope.module.builtin(value) == "auto" else _label(scope, value)
                for member, value in members.items()
            ]
            if len(set(labels)) < len(labels):
                raise scope.mistake(
                    node, "two members are written alike in JSON", "Give each its own string."
                )
            return EnumType(name, text, tuple(members), tuple(labels))
        case "IntEnum":
            members = _assignments(scope, node, "guard = 1")
            return EnumType(
                name, text, tuple(members), tuple(map(outside_name, members)), _numbers(scope, members)
            )
        case "Places":
            return place_type(name, text, _geometry(scope, node), "spaces")
        case "Corners" | "Edges" as word:
            of, layer = _settings(scope, node, ["of"], [])["of"], cast(geometry.Layer, word.lower())
            spaces = scope.meaning(of)
            if (
                not isinstance(spaces, PlaceType)
                or spaces.layer != "spaces"
                or not spaces.board.places.get(layer)
            ):
                raise scope.mistake(
                    of, f"this has no {layer}", "Name a class of Places. A network has edges, but no corners."
                )
            return place_type(name, text, spaces.board, layer)
        case "Index":
            given = _settings(scope, node, ["count"], [])
            return IndexType(name, text, expect(scope, given["count"], INT))
        case "Grid":
            given = _settings(scope, node, ["rows", "columns"], ["steps"])
            sides = {}
            for side in (each for each in given if each != "steps"):
                # As in Python, `columns = rows` reads the line before.
                sides[side] = expect(scope, given[side], INT)
                scope.names[side] = Binding(sides[side])
            return GridType(name, text, sides["rows"], sides["columns"], _steps(scope, given.get("steps")))
        case "Record":
            fields = _fields(scope, node, ranges=False)
            items = tuple(each.type for each in fields.values())
            names = tuple(each.name for each in fields.values())
            record = RecordType(name, text, names, items, scope.span(node), tuple(fields))
            check_type(record.span, record)
            return record
        case "State":
            return StateClass(_fields(scope, node, ranges=True))
        case "Ruling":
            return _ruling(scope, node, text)
    hint = "Derive it from one class of the language, such as Enum, Index, Grid or Record, with no decorator."
    raise scope.mistake(node, "this kind of class is not part of the spec language", hint)


def _numbers(scope: Scope, members: dict[str, ast.expr]) -> tuple[int, ...]:
    numbers: list[int] = []
    for value in members.values():
        last = numbers[-1] if numbers else None
        number = (
            (last or 0) + 1
            if scope.module.builtin(value) == "auto"
            else scope.constant(expect(scope, value, INT))
        )
        if number is None or (last is not None and number <= last):
            hint = "Write `auto()`, or constants that ascend. For values that repeat, use a constant dict."
            raise scope.mistake(
                value, "each member of an IntEnum is a greater number than the one before", hint
            )
        numbers.append(number)
    return tuple(numbers)


def _geometry(scope: Scope, node: ast.ClassDef) -> geometry.Geometry:
    match list(_assignments(scope, node, 'hexagons = "a b c"').items()):
        case [("hexagons" | "squares" | "links" as kind, drawing)]:
            text = scope.module.string(drawing)
        case _:
            raise scope.mistake(
                node, f"{node.name} has the wrong settings", "Set one of hexagons, squares and links."
            )
    try:
        return geometry.drawn(node.name, None if kind == "links" else kind, text)
    except geometry.Misdrawn as error:
        hint = "Begin the names at equal distances, with a dot for a gap. Shift each second row of hexagons by half."
        raise scope.mistake(
            drawing, str(error), "Write chains of names, one a line." if kind == "links" else hint
        ) from None


def _label(scope: Scope, node: ast.expr) -> str:
    if isinstance(node, ast.Call):
        scope.meaning(node.func)
    match node:
        case ast.Constant(int()) | ast.UnaryOp(operand=ast.Constant(int())):
            hint = f"Write `auto()`. {NUMBERING}"
            raise scope.mistake(node, "the members of an Enum cannot be numbers", hint)
    return scope.module.literal(node, "", 'auto(), or "the name in JSON"')


def _assignments(scope: Scope, node: ast.ClassDef, example: str) -> dict[str, ast.expr]:
    found: dict[str, ast.expr] = {}
    for statement in without_text(node.body) or [node]:
        match statement:
            case ast.Assign([ast.Name(name)], value) if name not in found:
                found[name] = value
            case _:
                message = "expected a new name with a value"
                raise scope.mistake(statement, message, f"This class holds lines such as `{example}`.")
    return found


def _settings(scope: Scope, node: ast.ClassDef, needed: list[str], allowed: list[str]) -> dict[str, ast.expr]:
    given = _assignments(scope, node, f"{needed[0]} = 3")
    if not set(needed) <= set(given) <= {*needed, *allowed}:
        hint = f"Set {' and '.join(needed)}" + (f", and perhaps {allowed[0]}." if allowed else ".")
        raise scope.mistake(node, f"{node.name} has the wrong settings", hint)
    return given


def _steps(scope: Scope, node: ast.expr | None) -> tuple[tuple[int, int], ...]:
    steps = _SQUARE_STEPS if node is None else []
    for pair in scope.module.items(node):
        match [scope.constant(expect(scope, each, INT)) for each in scope.module.items(pair)]:
            case [int(down), int(across)] if (down, across) != (0, 0):
                steps.append((down, across))
            case _:
                hint = "For hexagons, write `steps = ((0, 1), (1, 0), (1, -1))`."
                raise scope.mistake(pair, "a step is two constants, not both 0", hint)
    return tuple(sorted({*steps, *((-down, -across) for down, across in steps)}))


def _fields(scope: Scope, node: ast.ClassDef, *, ranges: bool) -> dict[str, StateVariable]:
    fields: dict[str, StateVariable] = {}
    for statement in without_text(node.body) or [node]:
        match statement:
            case ast.AnnAssign(ast.Name(name), declared, None) if outside_name(name) not in map(
                outside_name, fields
            ):
                text = text_of(node.body[node.body.index(statement) + 1 :])
                type = stored(scope, declared, ranges=ranges)
                fields[name] = StateVariable(outside_name(name), text, type, scope.span(statement))
            case _:
                hint = "Write `name: type`. The state gets its first values in the `@opening` rule."
                raise scope.mistake(statement, "expected a new field, without a value", hint)
    return fields


def _ruling(scope: Scope, node: ast.ClassDef, question: str) -> Ruling:
    module = scope.module
    readings, defaults = {}, []
    for name, call in _assignments(scope, node, 'allowed = reading("...")').items():
        if not isinstance(call, ast.Call) or module.builtin(call) != "reading":
            raise scope.mistake(call, "expected a reading", 'Import `reading`, and write `reading("...")`.')
        given = module.arguments(call, ["text"], ["default", "because", "breaks"])
        id, because = hyphenated(name), module.string(given.get("because"))
        if id in readings:
            raise scope.mistake(call, f"the reading id '{id}' is taken", "Rename the reading.")
        breaks = module.strings(given.get("breaks"))
        readings[id] = Reading(id, module.string(given["text"]), because, breaks, scope.span(call))
        if module.literal(given.get("default"), False, "True"):
            defaults.append(id)
    if len(defaults) != 1 or len(readings) < 2 or not question:
        hint = "Ask the question in the docstring, and mark one reading with `default=True`."
        raise scope.mistake(node, "a ruling has a question, two or more readings, and one default", hint)
    return Ruling(hyphenated(node.name), question, defaults[0], readings, scope.span(node))
