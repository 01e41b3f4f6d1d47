"""Names for the values of a game."""

from collections.abc import Callable, Sequence
from functools import cached_property

from rulewright.lang import ir, types
from rulewright.lang.analysis import body_of, playing_functions
from rulewright.lang.types import Type
from rulewright.run.codec import Json
from rulewright.run.setup import Setup

#: Takes an English text and its gettext context. The toolkit's own texts have no context.
Translate = Callable[[str, str | None], str]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def spaced(name: str) -> str:
    """A name in the spec as words: `scoring.cargo_value` becomes "cargo value"."""
    return name.rpartition(".")[2].replace("_", " ").replace("-", " ").strip()


class Words:
    """People count from 1 and call a cell C4. A terminal shows the numbers that its user has to type."""

    def __init__(
        self, setup: Setup, translate: Translate = lambda text, _: text, *, as_in_records: bool = False
    ) -> None:
        self.setup, self.translate, self.as_in_records = setup, translate, as_in_records
        self.players = self.domain(setup.spec.players)

    def say(self, text: str, **values: object) -> str:
        """One of the toolkit's own texts."""
        return self.translate(text, None).format(**values)

    def term(self, name: str) -> str:
        """What the spec calls a type, a variable or a member of an enum."""
        return self.translate(spaced(name), "term")

    def listed(self, items: Sequence[str]) -> str:
        if len(items) < 2:
            return items[0] if items else self.say("none")
        return self.say("{items} and {last}", items=", ".join(items[:-1]), last=items[-1])

    def player(self, player: Json) -> str:
        if player == "chance":
            return self.say("Chance")
        if isinstance(player, str):
            return player if self.as_in_records else capitalised(self.term(player))
        if self.as_in_records:
            return f"{self.setup.spec.players.name.lower()} {player}"
        return self.say("Player {number}", number=player + 1)

    def mark(self, player: Json) -> str:
        """What tells a player's pieces apart where there is no colour."""
        initials = [self.player(each)[0].upper() for each in self.players]
        position = self.players.index(player)
        if isinstance(player, str) and len(set(initials)) == len(initials):
            return initials[position]
        return str(position + (not self.as_in_records))

    def row(self, row: int) -> str:
        return str(row + (not self.as_in_records))

    def column(self, column: int) -> str:
        if self.as_in_records:
            return str(column)
        return (self.column(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)

    def value(self, type: Type, data: Json) -> str:
        if data is None:
            return "–"
        if type == self.setup.spec.players:
            return self.player(data)
        match type:
            case types.BoolType():
                return self.say("yes") if data else self.say("no")
            case types.EnumType():
                return self.term(data)
            case types.IndexType(name) if name not in self._quantities:
                return f"{name.lower()} {data}" if self.as_in_records else f"{self.term(name)} {data + 1}"
            case types.GridType():
                row, column = data
                return f"[{row}, {column}]" if self.as_in_records else self.column(column) + self.row(row)
            case types.OptionType(item):
                return self.value(item, data)
            case types.SetType(item) | types.MultisetType(item):
                return self.listed([self.value(item, each) for each in data])
            case types.RecordType(items=items):
                fields = data.values() if isinstance(data, dict) else data
                is_pair = len(items) == 2 and isinstance(items[0], types.EnumType)
                return ("\N{NO-BREAK SPACE}" if is_pair else " / ").join(map(self.value, items, fields))
            case types.MapType(types.IndexType() as key, types.IntType() as item) if (
                key != self.setup.spec.players
            ):
                return self.listed([self.value(item, each) for each in data])
            case types.MapType(key, item):
                pairs = [
                    (self.value(key, at), self.value(item, each)) for at, each in self.entries(type, data)
                ]
                return "; ".join(f"{at}: {each}" for at, each in pairs)
        return str(data) if self.as_in_records else str(data).replace("-", "−")

    def entries(self, type: types.MapType, data: Json) -> list[tuple[Json, Json]]:
        """The keys and values of a map, whichever way JSON writes it."""
        if isinstance(data, dict):
            return list(data.items())
        values = [each for row in data for each in row] if isinstance(type.key, types.GridType) else data
        return list(zip(self.domain(type.key), values, strict=True))

    def domain(self, type: Type) -> list[Json]:
        return [self.setup.codec.encode(type, each) for each in self.setup.interpreter.domain(type)]

    @cached_property
    def _quantities(self) -> set[str]:
        """The Index types that the rules calculate with. Their values are numbers, and the others' are names."""
        spec = self.setup.spec
        nodes = ir.walk(*body_of(spec, *playing_functions(spec)))
        return {
            str(each.args[0].type) for each in nodes if isinstance(each, ir.Op) and each.operator == "as_int"
        }
