"""What a game's `view.py` is given, and how it is called."""

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from itertools import combinations
from traceback import extract_tb
from typing import Any, get_args

from rulewright.ir.spec import Definition, Spec
from rulewright.ir.types import PlaceType
from rulewright.pictures.general import general_view
from rulewright.pictures.places import sites
from rulewright.pictures.shapes import Board, Cell, Line, Piece, Shape, Space, Table
from rulewright.projects.lookup import import_model, model_folder
from rulewright.semantics.codec import Json
from rulewright.semantics.rules import Rules, State
from rulewright.semantics.words import Words
from rulewright.support.errors import RulewrightError, unknown


class Position:
    """A state to be drawn. Values are written as in records, but with tuples for lists, so a cell can be a key."""

    def __init__(self, rules: Rules, state: State, words: Words) -> None:
        self._rules, self._state, self._words = rules, state, words
        variables = zip(rules.spec.variables.values(), rules.values(state), strict=True)
        #: The variables of the state, secret ones included.
        self.state: dict[str, Json] = {
            each.name: _frozen(rules.setup.codec.encode(each.type, value)) for each, value in variables
        }
        self.params: dict[str, Json] = _frozen(rules.setup.params)

    def ask(self, definition: str, *args: Json) -> Json:
        """The value here of one of the spec's definitions, observables or constants."""
        found = find_definition(self._rules.spec, definition)
        if len(args) != len(found.parameters):
            raise RulewrightError(f"{definition} takes {len(found.parameters)} arguments, not {len(args)}")
        decode = self._rules.setup.codec.decode
        values = [decode(each.type, arg, each.name) for each, arg in zip(found.parameters, args, strict=True)]
        return _frozen(self._rules.evaluate(found.name, self._state, *values))

    def name(self, type: str, value: Json) -> str:
        """What the reader calls a value of one of the spec's types."""
        if type not in self._rules.spec.types:
            raise unknown("type", type, self._rules.spec.types)
        return self._words.value(self._rules.spec.types[type], value, in_full=True)

    def places(self, type: str, *, margin: int = 0) -> dict[str, Any]:
        """Where each member of a class of `Places`, `Corners` or `Edges` lies, as a key for a `Board`.

        Hexagons need `slant=1`. A `margin` leaves that many cells free round the spaces, as for a sea.
        """
        if type not in self._rules.spec.types:
            raise unknown("type", type, self._rules.spec.types)
        found = self._rules.spec.types[type]
        if not isinstance(found, PlaceType) or not found.board.tiling:
            raise RulewrightError(f"{type} is no part of a board that is drawn as `hexagons` or `squares`")
        return sites(found, margin)

    def say(self, text: str, **values: object) -> str:
        """An English text in the reader's language, with each `{name}` filled in."""
        return self._words.translate(text, "view").format(**values)


def find_definition(spec: Spec, name: str) -> Definition:
    """A definition by its plain name or, if two files have one of that name, as `file.name`."""
    found = [each for each in spec.definitions.values() if name in (each.name, each.name.partition(".")[2])]
    if not found and any(name in (each, each.partition(".")[2]) for each in spec.effects):
        raise RulewrightError(
            f"'{name}' changes the state, and has no value. Name a function that returns one."
        )
    if not found:
        raise unknown("definition", name, {each.rpartition(".")[2] for each in spec.definitions})
    if len(found) > 1:
        raise RulewrightError(f"'{name}' is ambiguous. Write {' or '.join(each.name for each in found)}.")
    return found[0]


def _frozen(data: Json) -> Json:
    if isinstance(data, dict):
        return {key: _frozen(each) for key, each in data.items()}
    return tuple(map(_frozen, data)) if isinstance(data, list) else data


def rows_count_up(spec: Spec) -> bool:
    """Whether the game's view says that readers count rows from the bottom, as in chess."""
    return bool(getattr(import_model(spec, "view"), "ROWS_COUNT_UP", False))


def lay_out(rules: Rules, state: State, words: Words) -> Shape:
    """The position by the game's own view, or else by the general one."""
    module = import_model(rules.spec, "view")
    if module is None:
        return general_view(rules, state, words)
    path = model_folder(rules.spec) / "view.py"
    try:
        with redirect_stdout(sys.stderr):  # What a view prints is no part of a report.
            shape: Shape = module.view(Position(rules, state, words))
        problem = next(_problems(shape, words), None)
    except (Exception, SystemExit) as error:
        lines = [
            f":{frame.lineno}" for frame in extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        cause = error if isinstance(error, RulewrightError) else f"{type(error).__name__}: {error}"
        raise RulewrightError(f"{path}{''.join(lines[-1:])}: the view fails: {cause}") from error
    if problem:
        raise RulewrightError(f"{path}: the view cannot be drawn: {problem}")
    return shape


def _problems(shape: object, words: Words, kind: Any = Shape) -> Iterator[str]:
    if not isinstance(shape, kind):
        name = " or ".join(each.__name__ for each in get_args(kind) or [kind])
        yield f"{shape!r} stands where a {name} belongs"
    match shape:
        case Table(rows, title=title):
            yield from _problems(title, words, str)
            for row in rows:
                if not isinstance(row, list | tuple):
                    yield f"a table's row is a list of shapes, not {row!r}"
                for each in row:
                    yield from _problems(each, words)
        case Board(spaces, lines=lines, edges=edges, corners=corners, slant=slant):
            for space in spaces.values():
                yield from _problems(space, words, Space)
                yield from _problems(space.content, words, Piece | str | int)
                yield from _problems(space.caption, words, str | int)
                yield from _problems(space.name, words, str)
            for line in lines:
                yield from _problems(line, words, Line)
            for cell in (*spaces, *(cell for line in lines for cell in line.cells)):
                if not _is_cell(cell) or min(cell) < 0:
                    yield f"a cell is (row, column), from 0, not {cell!r}"
            for edge, lying in edges.items():
                yield from _problems(lying, words, Piece | str)
                if not _meet(edge, 2, slant):
                    yield f"an edge is named by the two cells that it parts, not by {edge!r}"
            for corner, standing in corners.items():
                yield from _problems(standing, words, Piece)
                if not _meet(corner, count := 3 if slant else 4, slant):
                    yield f"a corner is named by the {count} cells that meet there, not by {corner!r}"
        case Piece(label, caption=caption):
            yield from _problems(label, words, str | int)
            yield from _problems(caption, words, str | int)
    if isinstance(shape, Piece | Line) and shape.owner not in (None, *words.players):
        yield f"the owner {shape.owner!r} is not one of the players, {words.players}"


def _is_cell(cell: object) -> bool:
    return isinstance(cell, tuple) and [type(each) for each in cell] == [int, int]


def _meet(cells: tuple[Cell, ...], count: int, slant: int) -> bool:
    """Whether these are `count` cells round one edge or corner. They may lie off the board."""
    if not isinstance(cells, tuple) or not all(map(_is_cell, cells)) or len(set(cells)) != count:
        return False
    steps = {(0, 1), (1, 0), (1, -slant)} | ({(1, 1), (1, -1)} if count == 4 else set())
    return all((b[0] - a[0], b[1] - a[1]) in steps for a, b in combinations(sorted(cells), 2))
