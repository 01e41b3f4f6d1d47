"""Random types. A type is a name, or a tuple of a constructor and its parts, such as `("set", "Cell")`."""

import ast
from functools import cache

ENUMS = {"Suit": ["clubs", "hearts", "spades"], "Lone": ["only"], "Rank": ["low", "middle", "high"]}
#: The spaces, corners and edges of two hexagons, and the links of a network.
PLACES = {
    "Field": ["a", "b"],
    "Post": ["a_n", "a_ne", "b_s"],
    "Fence": ["a_e", "b_ne"],
    "Road": ["p_q", "q_r"],
}
#: The sizes of `Player` and `Cell` are parameters, and those of the others are constant.
INDEXES = ["Player", "Slot"]
GRIDS = ["Cell", "Pit"]

#: A dict over a type without a name is made from one that exists. So the state has one for each of these.
UNNAMED_KEYS = {"bool": "by_truth", ("tuple", "Slot", "bool"): "by_pair"}


def spelt(type):
    match type:
        case "option", item:
            return f"{spelt(item)} | None"
        case "list", item:
            return f"Annotated[list[{spelt(item)}], AtMost(3)]"
        case constructor, *parts:
            return f"{constructor}[{', '.join(map(spelt, parts))}]"
    return type


@cache
def parsed(text):
    def type_of(node):
        match node:
            case ast.BinOp(item):
                return "option", type_of(item)
            case ast.Subscript(ast.Name("Annotated"), ast.Tuple([item, _])):
                return type_of(item)
            case ast.Subscript(ast.Name(constructor), ast.Tuple(parts)):
                return constructor, *map(type_of, parts)
            case ast.Subscript(ast.Name(constructor), part):
                return constructor, type_of(part)
        return node.id

    return type_of(ast.parse(text, mode="eval").body)


def constructor_of(type):
    return type[0] if isinstance(type, tuple) else None


class Shapes:
    """The types of one game. Unless `nests_cells`, no key holds a cell within it, so a board can stay abstract."""

    def __init__(self, random, *, nests_cells):
        self.random, self.nests_cells = random, nests_cells
        self.records = {"Card": {"suit": "Suit", "is_high": "bool"}}
        self.records["Token"] = {"first": self.key(), "second": self.random.choice(["bool", "Slot", "Lone"])}
        if not self.fits("N", "Token"):
            self.records["Token"]["first"] = "Player"
        self.records["Purse"] = {"coins": "int", "stuff": self.any(2), "more": self.any(1)}
        self.records["Chest"] = {"purse": "Purse", "stuff": self.any(1)}
        self.parts, self.fits = cache(self.parts), cache(self.fits)

    def key(self):
        """A finite type."""
        names = [
            "bool",
            *ENUMS,
            *INDEXES,
            *GRIDS,
            "Cell",
            "Player",
            *self.records,
            self.random.choice(list(PLACES)),
        ]
        while True:
            type = self.random.choice(names)
            if self.random.random() < 0.15:
                type = ("tuple", type, self.random.choice(["bool", "Slot", "Player"]))
            if self.fits("K", type):
                return type

    def any(self, depth):
        """Any type that can be written without reading the state."""
        random = self.random
        if depth <= 0 or random.random() < 0.25:
            return random.choice(
                ["int", "int", "bool", "bool", self.key(), random.choice(list(self.records))]
            )
        match constructor := random.choice(
            ["option", "option", "set", "Multiset", "dict", "Partial", "tuple", "list", "History"]
        ):
            case "History":
                while not self.fits("H", type := self.any(depth - 1)):
                    pass
                return constructor, type
            case "set" | "Multiset":
                return constructor, self.key()
            case "tuple":
                return constructor, *(self.any(depth - 1) for _ in range(random.choice([1, 2, 2, 3])))
        type = self.any(depth - 1)
        if constructor != "option" and "History" in str(type):  # Many of them would outgrow a native state.
            return "tuple", type
        if constructor == "list":
            return constructor, type
        if constructor == "dict":
            return constructor, self.some("N"), type
        required = type[1] if constructor_of(type) == "option" else type
        return (constructor, required) if constructor == "option" else (constructor, self.key(), required)

    def some(self, letter):
        """A type that the letter can stand for."""
        while not self.fits(letter, type := self.any(2) if letter in "TUVHO" else self.key()):
            pass
        return type

    def fits(self, letter, type):
        """Whether a letter in a pattern can stand for the type."""
        match letter:
            case "T" | "U":
                return True
            case "V":
                return constructor_of(type) != "option"
            case "H":
                return not any(
                    each == "Cell" or constructor_of(each) == "History" for each in self.parts(type)
                )
            case "O":
                is_sequence = constructor_of(type) in ("tuple", "list")
                return (
                    all(self.fits("O", each) for each in type[1:])
                    if is_sequence
                    else type in ("int", "Rank", *INDEXES)
                )
            case "K" | "J":
                hides_a_cell = type != "Cell" and "Cell" in self.parts(type)
                return self.size(type) <= 12 and (self.nests_cells or not hides_a_cell)
            case "N":
                return isinstance(type, str) and type != "bool" and self.fits("K", type)
        return type in {"E": ENUMS, "I": INDEXES, "G": GRIDS, "P": PLACES}[letter]

    def size(self, type):
        """About how many values a type has."""
        if constructor_of(type) == "tuple" or type in self.records:
            size = 1
            for part in self._fields(type):
                size *= self.size(part)
            return size
        if type in PLACES:
            return {"Field": 2, "Post": 10, "Fence": 11, "Road": 4}[type]
        return {"bool": 2, "Rank": 3, "Suit": 3, "Lone": 1, "Player": 3, "Slot": 2, "Cell": 6, "Pit": 3}.get(
            type, 10**6
        )

    def parts(self, type):
        """The type, and all that it is made of."""
        return [type, *(part for field in self._fields(type) for part in self.parts(field))]

    def _fields(self, type):
        return type[1:] if isinstance(type, tuple) else self.records.get(type, {}).values()

    def matches(self, pattern, type, letters):
        """Whether the type has the pattern's shape. `letters` gets what each letter stands for."""
        if isinstance(pattern, tuple):
            return (
                constructor_of(type) == pattern[0]
                and len(type) == len(pattern)
                and all(self.matches(*pair, letters) for pair in zip(pattern[1:], type[1:], strict=True))
            )
        if len(pattern) > 1:
            return pattern == type
        return self.fits(pattern, type) and letters.setdefault(pattern, type) == type
