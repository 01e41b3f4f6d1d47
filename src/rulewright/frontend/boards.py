"""The type checker for the functions on boards and graphs."""

import ast
from itertools import chain
from math import inf

from rulewright.frontend.conversions import coerce
from rulewright.frontend.extremes import limits_of
from rulewright.frontend.inference import expect, infer
from rulewright.frontend.scope import Scope
from rulewright.frontend.translations import Translation, function
from rulewright.ir.geometry import Geometry, Layer, touching
from rulewright.ir.nodes import Expr, Literal, op, ordinals
from rulewright.ir.types import (
    BOOL,
    INT,
    GridType,
    MapType,
    OptionType,
    PlaceType,
    RecordType,
    SetType,
    Type,
    is_finite,
    parts_of,
    tuple_of,
)

#: The arguments of each function, and those that may be left out.
ARGUMENTS: dict[str, tuple[list[str], list[str]]] = {
    "neighbours": (["cell"], []),
    "connected": (["cells"], []),
    "reachable": (["sources", "through"], []),
    "distance": (["start", "end", "through"], []),
    "touching": (["kind", "place"], []),
    "step": (["cell", "direction"], []),
    "ray": (["cell", "direction"], ["until"]),
    "line": (["cell", "direction", "through"], []),
    "between": (["one", "other"], []),
    "closure": (["sources", "steps"], []),
    "fewest_steps": (["sources", "targets", "steps"], []),
    "fixpoint": (["start", "more"], []),
    "longest_trail": (["edges"], ["stops", "ends"]),
}
_SINGLE = ("cell", "start", "end", "one", "other")

_ON_THE_GRID = {
    "step": "Cell(cell.row + direction[0], cell.column + direction[1])"
    " if 0 <= cell.row + direction[0] < Cell.rows and 0 <= cell.column + direction[1] < Cell.columns else None",
    "line": "{cell} | through & (ray(cell, direction, set(Cell) - through)"
    " | ray(cell, (-direction[0], -direction[1]), set(Cell) - through))",
    "between": "ray(one, (max(-1, min(down, 1)), max(-1, min(across, 1))), {other}) - {other}"
    " if down == 0 or across == 0 or abs(down) == abs(across) else set()",
}
_ON_PLACES = {
    "neighbours": "touching(Cell, cell)",
    "reachable": "closure(sources & through, lambda cell: neighbours(cell) & through)",
    "connected": "not cells or reachable({next((cell for cell in cells), blank)}, cells) == cells",
    "distance": "None if (count := fewest_steps(neighbours(start) & through, neighbours(end),"
    " lambda cell: neighbours(cell) & through)) is None else count + 1",
}
_FURTHER = "{further for each in latest for further in steps(each)} - seen"


def call(scope: Scope, node: ast.Call, name: str, hint: Type | None) -> Expr:
    given = scope.module.arguments(node, *ARGUMENTS[name])
    if name == "touching":
        return _touching(scope, node, given)
    if name in ("closure", "fewest_steps", "fixpoint", "longest_trail"):
        first = infer(scope, given[ARGUMENTS[name][0][0]], hint if isinstance(hint, SetType) else None)
        if not isinstance(first.type, SetType):
            raise scope.mistake(
                node, f"`{name}` begins with a set, and this is {first.type}", "Put one item in braces."
            )
        return (_trail if name == "longest_trail" else _grown)(scope, node, given, first)
    return _on_cells(scope, node, name, given)


def _on_cells(scope: Scope, node: ast.Call, name: str, given: dict[str, ast.expr]) -> Expr:
    span, (leading, *others) = scope.span(node), (each for each in chain(*ARGUMENTS[name]) if each in given)
    first = infer(scope, given[leading])
    cell = first.type.item if isinstance(first.type, SetType | OptionType) else first.type
    if not isinstance(cell, GridType) and not (isinstance(cell, PlaceType) and name in _ON_PLACES):
        raise scope.mistake(node, f"`{name}` works on the cells of a board", "Declare the board as a Grid.")
    cells = SetType(cell)

    def type_of(argument: str) -> Type:
        return cell if argument in _SINGLE else tuple_of(span, INT, INT) if argument == "direction" else cells

    args = {leading: coerce(first, type_of(leading))} | {
        each: expect(scope, given[each], type_of(each)) for each in others
    }
    if isinstance(cell, GridType) and name in _ON_PLACES:
        if name == "connected":
            return op(span, BOOL, "connected", *args.values())
        if name == "distance":
            return op(span, OptionType(INT), "distance", *args.values())
        return op(span, cells, "neighbours" if name == "neighbours" else "reachable", *args.values())
    t = Translation(scope, span, Cell=cell, blank=Literal(span.start, cell, 0), **args)
    if isinstance(cell, PlaceType):
        return t.giving(_ON_PLACES[name])
    if name == "between":
        t.let(down="other.row - one.row", across="other.column - one.column")
    if name != "ray":
        return t.giving(_ON_THE_GRID[name])
    longest = max(limits_of(scope, side)[1] for side in (cell.rows, cell.columns))
    t.let(until=t.formula("until" if "until" in args else "set()", cells))
    following = "(passed | {ahead}, None if ahead in until else step(ahead, direction))"
    rounds = cell if longest == inf else ordinals(span, int(max(1, min(longest, 10_000))))
    t.repeated(
        rounds,
        "ahead is not None",
        following,
        passed=t.formula("set()", cells),
        ahead=t.formula("step(cell, direction)"),
    )
    return t.giving("passed")


def _touching(scope: Scope, node: ast.Call, given: dict[str, ast.expr]) -> Expr:
    kind, place = scope.meaning(given["kind"]), infer(scope, given["place"])
    if isinstance(place.type, OptionType):
        coerce(place, place.type.item)
    if not (
        isinstance(kind, PlaceType) and isinstance(place.type, PlaceType) and kind.board is place.type.board
    ):
        hint = "Name a class of Places, Corners or Edges, and a place of the same board: `touching(Corner, space)`."
        raise scope.mistake(node, "these are not of one board", hint)
    return op(scope.span(node), SetType(kind), "touching", place)


def _grown(scope: Scope, node: ast.Call, given: dict[str, ast.expr], start: Expr) -> Expr:
    """Each round adds an item or is the last, so there need be no more rounds than items."""
    t, (item,) = Translation(scope, scope.span(node), start=start), parts_of(start.type)
    seen = t.formula("start")
    if "more" in given:
        t.let(more=function(scope, given["more"], 1), latest="more(start) - start")
        t.repeated(
            item,
            "latest",
            "(seen | latest, more(seen | latest) - seen - latest)",
            seen=seen,
            latest=t.formula("latest"),
        )
        return t.giving("seen")
    t.let(steps=function(scope, given["steps"], 1))
    if "targets" not in given:
        t.repeated(
            item,
            "latest",
            f"(seen | latest, {_FURTHER} - latest)",
            seen=t.formula("set()", start.type),
            latest=seen,
        )
        return t.giving("seen")
    t.let(targets=expect(scope, given["targets"], start.type))
    following = f"(seen | latest, {_FURTHER} - latest, count + 1)"
    t.repeated(
        item,
        "latest and not latest & targets",
        following,
        seen=t.formula("set()", start.type),
        latest=seen,
        count=t.formula("0"),
    )
    return t.giving("count if latest & targets else None")


def _trail(scope: Scope, node: ast.Call, given: dict[str, ast.expr], edges: Expr) -> Expr:
    span, (edge,) = scope.span(node), parts_of(edges.type)
    t = Translation(scope, span, edges=edges, Edge=edge)
    if "ends" in given:
        t.let(ends=function(scope, given["ends"], 1), pairs="{edge: ends(edge) for edge in Edge}")
        match pair := parts_of(t.formula("pairs").type)[1]:
            case RecordType(name="", items=(end, other)) if end == other and is_finite(end):
                sides = [t.formula(f"{{edge: pairs[edge][{side}] for edge in Edge}}") for side in (0, 1)]
            case _:
                hint = "Return a tuple of two values of one finite type."
                raise scope.mistake(given["ends"], f"the ends of an edge are no {pair}", hint)
    elif isinstance(edge, PlaceType) and edge.layer == "edges":
        end = _ends_of(scope, edge, given.get("stops"))
        pairs = [sorted(each) for each in touching(edge.board, "edges", end.layer)]
        tables = ([Literal(span.start, end, each[side]) for each in pairs] for side in (0, 1))
        sides = [op(span.start, MapType(edge, end), "map", *table) for table in tables]
    else:
        raise scope.mistake(
            node, f"nothing tells the ends of a {edge}", "Add `ends=`, a function that gives the two."
        )
    stops = (
        expect(scope, given["stops"], SetType(end))
        if "stops" in given
        else op(span.start, SetType(end), "set")
    )
    return t.giving(op(span, INT, "trail", t.formula("edges"), *sides, stops))


def _ends_of(scope: Scope, edge: PlaceType, stops: ast.expr | None) -> PlaceType:
    """The spec has a class for them if it names stops, and else need not."""
    layer: Layer = "corners" if edge.board.tiling else "spaces"
    own = place_type(f"the {layer} of {edge.board.name}", "", edge.board, layer)
    is_empty = isinstance(stops, ast.Call) and not stops.args
    match stops and infer(scope.inner(), stops, SetType(own) if is_empty else None).type:
        case SetType(PlaceType() as named) if named.board is edge.board and named.layer == layer:
            return named
    return own


def place_type(name: str, text: str, board: Geometry, layer: Layer) -> PlaceType:
    names = tuple(each.name for each in board.places[layer])
    return PlaceType(name, text, names, names, board=board, layer=layer)
