"""Names for the values of a game."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import accumulate
from typing import assert_never

from rulewright.ir import nodes as ir
from rulewright.ir import types
from rulewright.ir.analysis import body_of, playing_functions
from rulewright.ir.types import Type
from rulewright.semantics.codec import Json
from rulewright.semantics.setup import Setup

#: Takes an English text and its gettext context. The toolkit's own texts have no context.
Translate = Callable[[str, str | None], str]
#: The letters that a list may take up in a sentence.
_LONGEST_LIST = 160
_NOTHING = "–"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def spaced(name: str) -> str:
    """A name in the spec as words: `scoring.cargo_value` becomes "cargo value"."""
    return name.rpartition(".")[2].replace("_", " ").replace("-", " ").strip()


def initials(names: Sequence[str]) -> list[str] | None:
    """The first letter of each name, or the first few where that is needed. None if three are too few."""

    def shortest(name: str) -> str:
        starts = (name[:length] for length in (1, 2, 3))
        return next((each for each in starts if sum(other.startswith(each) for other in names) == 1), "")

    found = [capitalised(shortest(name)) for name in names]
    return found if all(found) and len(set(found)) == len(found) else None


def prose(setup: Setup, text: str) -> str:
    """A text of the spec for a terminal."""
    return setup.filled(text, Words(setup, as_in_records=True).value)


def sentence(setup: Setup, rule: str) -> str:
    return prose(setup, setup.spec.rules[rule].text)


def _last_word(name: str) -> str:
    return re.split(r" |(?<=[a-z])(?=[A-Z])", spaced(name))[-1].lower()


class Words:
    """People count from 1 and call a cell C4. A terminal shows the numbers that its user has to type."""

    def __init__(
        self,
        setup: Setup,
        translate: Translate = lambda text, _: text,
        *,
        as_in_records: bool = False,
        rows_count_up: bool = False,
    ) -> None:
        self.setup, self.translate, self.as_in_records = setup, translate, as_in_records
        self.rows_count_up = rows_count_up and not as_in_records
        self.players = self.domain(setup.spec.players)

    def for_setup(self, setup: Setup) -> "Words":
        """The same way of speaking, for a game with other parameters or readings."""
        return Words(
            setup, self.translate, as_in_records=self.as_in_records, rows_count_up=self.rows_count_up
        )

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
        position = self.players.index(player)
        short = initials([self.player(each) for each in self.players]) if isinstance(player, str) else None
        return short[position] if short else str(position + (not self.as_in_records))

    def ordinal(self, position: int) -> str:
        return str(position + (not self.as_in_records))

    def row(self, row: int, rows: int) -> str:
        return self.ordinal(rows - 1 - row if self.rows_count_up else row)

    def column(self, column: int) -> str:
        if self.as_in_records:
            return str(column)
        return (self.column(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)

    def value(self, type: Type, data: Json, *, in_full: bool = False) -> str:
        """A value as it stands in a sentence, where a long list is cut short. A table wants it `in_full`."""
        if data is None:
            return _NOTHING
        if type == self.setup.spec.players:
            return self.player(data)
        inner = partial(self.value, in_full=in_full)
        match type:
            case types.BoolType():
                return self.say("yes") if data else self.say("no")
            case types.PlaceType():
                return data if self.as_in_records else self._place(type, data)
            case types.EnumType():
                return self.term(data)
            case types.IndexType(name) if not self._is_number(type):
                return f"{name.lower()} {data}" if self.as_in_records else f"{self.term(name)} {data + 1}"
            case types.GridType():
                row, column = data
                if self.as_in_records:
                    return f"[{row}, {column}]"
                return self.column(column) + self.row(row, self.setup.interpreter.shape(type)[0])
            case types.OptionType(item):
                return inner(item, data)
            case types.ListType(item=item) | types.HistoryType(item):
                texts = [self.say("blank") if each is None else inner(item, each) for each in data]
                return ", ".join(self.cut(texts, in_full)) or self.say("none")
            case types.RecordType(items=items):
                fields = data.values() if isinstance(data, dict) else data
                return self._record(type, list(map(inner, items, fields)))
            case types.SetType(item):
                return self.listed(self.cut([inner(item, each) for each in data], in_full))
            case types.MultisetType(item):
                counts = Counter(inner(item, each) for each in data)
                return self.listed(self.cut(self._counted(counts, item), in_full, [*counts.values()]))
            case types.MapType(types.IndexType() as key, types.IntType() as item) if (
                key != self.setup.spec.players
            ):
                # The order of the numbers says which is whose.
                return self.listed(self.cut([inner(item, each) for each in data], in_full))
            case types.MapType(key, item):
                form = "{}: ({})" if isinstance(types.required(item), types.MapType) else "{}: {}"
                entries = ((at, each) for at, each in self.entries(type, data) if each is not None)
                texts = [form.format(inner(key, at), inner(item, each)) for at, each in entries]
                return "; ".join(self.cut(texts, in_full)) or self.say("none")
            case types.IntType() | types.IndexType():
                return str(data) if self.as_in_records else str(data).replace("-", "−")
        assert_never(type)

    def _place(self, type: types.PlaceType, label: str) -> str:
        """A space is "Mine", a corner or an edge of it "Mine (NE)", and a link "Mine–Camp"."""
        place, say = type.board.places[type.layer][type.labels.index(label)], self.say
        if type.layer == "spaces":
            return capitalised(self.term(place.name))
        if not type.board.tiling:
            return "–".join(capitalised(self.term(str(each))) for each in place.outline)
        space, _, point = place.name.rpartition("_")
        compass = {
            "n": say("N"), "ne": say("NE"), "e": say("E"), "se": say("SE"),
            "s": say("S"), "sw": say("SW"), "w": say("W"), "nw": say("NW"),
        }  # fmt: skip
        return f"{capitalised(self.term(space))}\N{NO-BREAK SPACE}({compass[point]})"

    def _record(self, type: types.RecordType, texts: list[str]) -> str:
        """Words that explain themselves make a name, such as "red 7". Other fields are listed, with their names."""
        kinds = [types.INT if self._is_number(each) else each for each in map(types.required, type.items)]
        is_clear = [kind != types.BOOL and kinds.count(kind) == 1 for kind in kinds]
        if all(is_clear) and all(len(text.split()) == 1 and text != _NOTHING for text in texts):
            return "\N{NO-BREAK SPACE}".join(texts)
        if type.names:
            fields = zip(type.names, texts, is_clear, strict=True)
            texts = [text if clear else f"{self.term(name)}: {text}" for name, text, clear in fields]
        return f"({', '.join(texts)})"

    def _counted(self, counts: Counter[str], type: Type) -> list[str]:
        """For example "20 red tiles". A kind itself gets no plural, since "wood" and "red" have none."""
        if isinstance(type, types.EnumType) and (noun := self._nouns.get(type)):
            return [
                self.say("{count} {kind} {things}", count=count, kind=kind, things=noun[count != 1])
                for kind, count in counts.items()
            ]
        if counts.total() == len(counts):
            return list(counts)
        return [f"{count}\N{NO-BREAK SPACE}×\N{NO-BREAK SPACE}{kind}" for kind, count in counts.items()]

    def cut(self, texts: list[str], in_full: bool = False, counts: Sequence[int] = ()) -> list[str]:
        """As many texts as a sentence can bear, and how many things the others stand for."""
        kept = max(1, bisect(list(accumulate(len(each) + len(", ") for each in texts)), _LONGEST_LIST))
        if in_full or len(texts) <= kept + 1:
            return texts
        return [*texts[:kept], self.say("{count} more", count=sum(counts[kept:]) or len(texts) - kept)]

    def _is_number(self, type: Type) -> bool:
        return type == types.INT or (type != self.setup.spec.players and str(type) in self._quantities)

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
        """The Index types that the rules calculate with. Their values are numbers, and the others' are names.

        One that the state has only as a key, such as the rows of a player's board, still names its places.
        """
        spec = self.setup.spec
        nodes = ir.walk(*body_of(spec, *playing_functions(spec)))
        counted = {
            each.args[0].type for each in nodes if isinstance(each, ir.Op) and each.operator == "as_int"
        }
        stored = [type for each in spec.variables.values() for type in types.types_in(each.type)]
        keys = Counter(each.key for each in stored if isinstance(each, types.MapType))
        return {str(each) for each in counted if not 0 < keys[each] == stored.count(each)}

    @cached_property
    def _nouns(self) -> dict[Type, tuple[str, str]]:
        """The component, in singular and plural, that an Enum's members are kinds of.

        The Enum's own name may say so, as `Card` does, or those of its multisets, as in `TILES: Multiset[Colour]`.
        """
        say, spec = self.say, self.setup.spec
        components = {
            ("card", "cards"): (say("card"), say("cards")),
            ("chip", "chips"): (say("chip"), say("chips")),
            ("coin", "coins"): (say("coin"), say("coins")),
            ("cube", "cubes"): (say("cube"), say("cubes")),
            ("die", "dice"): (say("die"), say("dice")),
            ("disc", "discs"): (say("disc"), say("discs")),
            ("marker", "markers"): (say("marker"), say("markers")),
            ("piece", "pieces"): (say("piece"), say("pieces")),
            ("stone", "stones"): (say("stone"), say("stones")),
            ("tile", "tiles"): (say("tile"), say("tiles")),
            ("token", "tokens"): (say("token"), say("tokens")),
        }
        declared = [
            *((name, spec.definitions[name].body.type) for name in spec.constants),
            *((name, each.type) for name, each in spec.parameters.items()),
            *((name, each.type) for name, each in spec.variables.items()),
        ]
        nouns: dict[Type, tuple[str, str]] = {}
        for enum in (each for each in spec.types.values() if isinstance(each, types.EnumType)):
            heaps = [name for name, type in declared if types.MultisetType(enum) in types.types_in(type)]
            # A multiset with a name in the singular, such as `CARD`, is what one costs.
            plurals = [name for name in heaps if all(_last_word(name) != one for one, _ in components)]
            for names in (plurals, [enum.name]):
                said = set(map(_last_word, names))
                found = [forms for forms in components if said.intersection(forms)]
                # "2 gold coin coins" would be worse than no noun.
                if len(found) == 1 and not any(_last_word(each) in found[0] for each in enum.labels):
                    nouns[enum] = components[found[0]]
        return nouns
