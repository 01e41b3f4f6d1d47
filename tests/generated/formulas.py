"""Random formulas of any type, as text."""

import re
from typing import NamedTuple

from tests.generated.shapes import ENUMS, PLACES, UNNAMED_KEYS, Shapes, constructor_of, parsed, spelt

#: For each pattern of types, the ways to make a value. A letter stands for a type: see `Shapes.fits`.
#:
#:   `T`       a formula           `+T`      one that may use the loop's item
#:   `for T`   a loop's clause     `each K`  a clause over a whole type       `some K`  one with an `if`
#:   `x`, `y`  the loop's item, and a further name                            `name N`  the name of a type
#:   `!T`      a formula that occurs nowhere else, so that testing it narrows no other
#:   `or V`    a definition from an option and a default      `key T`   one from a T to an int
#:   `fn T`    the head of a lambda            `over T`  something to run through that is no multiset
#:   `way`     a direction
FORMS = {
    "T": [
        "`T` if `bool` else `T`", "`dict[N, T]`[`N`]", "`tuple[T, U]`[0]", "`tuple[U, T]`[-1]",
        "next((`+T` `for U`), `T`)", "next((`x` `for T`), `T`)", "next(`+T` `each N`)",
        "max((`x` `for T`), key=`key T`, default=`T`)", "min((`T`, `T`), key=`key T`)",
        "`list[T]`[`int`]", "`list[T]`[-1]", "max(`list[T]`, key=`fn T` `+O`, default=`T`)",
        "reduce(lambda `y`, `x`: `+T` if `+bool` else `y`, `over U`, `same T`(`T`, 0))",
    ],
    "O": ["`same O`(max(`O`, `O`), 0)", "min((`+O` `for T` for `y` in `+set[K]`), default=`O`)"],
    "list[T]": [
        f"`same list[T]`({form}, 0)" for form in [
            "[`T`, `T`]", "[*`list[T]`, `T`][-3:]", "(`list[T]` + `list[T]`)[:3]", "`list[T]`[`int`:`int`]",
            "`list[T]`[::-1]", "[`+T` `for U`][:3]", "sorted(`list[T]`, key=`fn T` `+O`)",
            "sorted((`x` `for T`), key=`key T`, reverse=True)[:2]", "[`y` for _, `y` in zip(`list[U]`, `list[T]`)]",
        ]
    ],
    "list[O]": ["`same list[O]`(sorted(`list[O]`), 0)"],
    "list[K]": ["`same list[K]`(list(`Multiset[K]`)[:3], 0)", "`same list[K]`(list(`set[K]`)[1:3], 0)"],
    "list[int]": ["`same list[int]`(list(range(`int` % 2, min(`int`, 4))), 0)"],
    "History[H]": ["`History[H]`.plus(`H`)"],
    "V": [
        "`or V`(`V | None`, `V`)", "`V` if (`y` := `!V | None`) is None else `y`", "`Partial[K, V]`.get(`K`, `V`)",
    ],
    "V | None": [
        "`V` if `bool` else None", "None if `bool` else `V`", "`V | None` if `bool` else `V`",
        "`Partial[K, V]`.get(`K`)", "next((`+V` `for U`), None)", "max((`x` `for V`), key=`key V`, default=None)",
    ],
    "bool": [
        "not `bool`", "`bool` and `bool`", "`bool` or `bool`", "`bool` and `bool` and `bool`",
        "`int` < `int`", "`int` <= `int`", "`int` > `int`", "`int` >= `int`", "`int` <= `int` < `int`",
        "`T` == `T`", "`T` == `T`", "`T` != `T`", "`K` == `K`", "`E` is `E`", "`I` == `int`", "`I` < `I`",
        "`!V | None` is None", "`!V | None` is not None", "`V | None` == `V`", "`V` != `V | None`",
        "(`int`, `I`) < (`int`, `int`)", "`tuple[int, int]` >= `tuple[int, int]`", "`int` in range(`int`, `int`)",
        "`K` in `set[K]`", "`K` not in `Multiset[K]`", "`!K | None` in `set[K]`", "`K` in `!Partial[K, V]`",
        "`T` in (`T`, `T`)", "`K` in `tuple[K, K]`", "bool(`set[K]`)", "not `Multiset[K]`", "not (`set[K]` or `bool`)",
        "`set[K]` <= `set[K]`", "`set[K]` > `set[K]`",
        "`Multiset[K]` >= `Multiset[K]`", "`Multiset[K]` < `Multiset[K]`",
        "bool(neighbours(`G`) & `set[G]`)", "bool(`set[K]` - {`K`})", "connected(`set[G]`)",
        "connected(`set[G]` - {`G`})", "connected(`set[G]` - {`G`} - `set[G]`)",
        "any(`+bool` `for T`)", "all(`+bool` `for T`)", "any(`+bool` `for G`)", "all(`+bool` `for G`)",
        "all(`+bool` `each N`)", "any(`dict[N, bool]`.values())",
        "`O` < `O`", "`O` >= `O`", "`T` in `list[T]`", "not `list[T]`", "`H` in `History[H]`", "connected(`set[P]`)",
    ],
    "int": [
        "`int` + `int`", "`int` - `int`", "`int` * `int`", "`int` // 3", "`int` % 4", "-`int`", "abs(`int`)",
        "min(`int`, `int`)", "max(`int`, `int`, `I`)", "int(`I`)", "int(`bool`)", "`G`.row", "`G`.column",
        "`name I`.count", "`name G`.rows", "len(`name N`)", "len(`set[K]`)", "len(`Multiset[K]`)",
        "`Multiset[K]`.count(`K`)", "len([`x` `for T`])", "sum(`dict[N, int]`.values())", "max(`tuple[int, int]`)",
        "sum(`+int` `for T`)", "sum(`+bool` `for T`)", "sum(`+int` `for T` for `y` in `+set[K]`)",
        "min((`+int` `for T`), default=`int`)", "max((`+int` `for T`), default=`int`)",
        "`int` // (`int` + SEATS)", "`int` % len(`set[K]`)", "`Rank` + 0", "len(`list[T]`)", "`list[T]`.count(`T`)",
        "`list[T]`.index(`T`)", "sum(`y`[0] * int(`y`[1] == `T`) for `y` in enumerate(`list[T]`, 1))",
        "`History[H]`.count(`H`)", "reduce(lambda `y`, `x`: `y` * 2 + `+int`, `over T`, `int`)",
        "longest_trail(`set[Fence]`, stops=`set[Post]`)", "longest_trail(`set[Road]`)",
        "longest_trail(`set[Suit]`, `set[Slot]`, `fn Suit` (`+Slot`, `+Slot`))",
    ],
    "G | None": ["step(`G`, `way`)"],
    "int | None": [
        "fewest_steps(`set[K]`, `set[K]`, `fn K` `+set[K]`)", "distance(`P`, `P`, `set[P]`)",
        "distance(`G`, `G`, `set[G]`)", "min((`+int` `for T`), default=None)", "`I | None` if `bool` else `int`",
    ],
    # A number that is written out must lie within the type.
    "I": ["`name I`(`int` + 0)"],
    "G": ["`name G`(`int` + 0, `int` + 0)"],
    "N": ["max(`name N`, key=`key N`)"],
    "set[K]": [
        "{`K`}", "{`K`, `K`}", "`set[K]` | `set[K]`", "`set[K]` & `set[K]`", "`set[K]` - `set[K]`", "`set[K]` - {`K`}",
        "set(`Multiset[K]`)", "set(`!Partial[K, V]`)", "{`x` `for K`}", "{`x` `for K`}", "{`+K` `for T`}",
        "{`y` `for T` for `y` in `+set[K]`}", "closure(`set[K]`, `fn K` `+set[K]`)",
        "fixpoint(`set[K]`, `fn set[K]` `+set[K]`)",
    ],
    "set[P]": ["neighbours(`P`)", "reachable(`set[P]`, `set[P]`)"],
    "set[Post]": ["touching(Post, `Field`)", "touching(Post, `Fence`)"],
    "set[N]": ["set(`name N`)"],
    "set[G]": [
        "neighbours(`G`)", "neighbours(`G`)", "reachable(`set[G]`, `set[G]`)", "reachable({`G`}, `set[G]`)",
        "ray(`G`, `way`)", "ray(`G`, `way`, `set[G]`)", "line(`G`, `way`, `set[G]`)", "between(`G`, `G`)",
    ],
    "Multiset[K]": [
        "Multiset([`K`])", "Multiset([`K`, `K`])", "`Multiset[K]` + `Multiset[K]`", "`Multiset[K]` - `Multiset[K]`",
        "`Multiset[K]` - Multiset([`K`])", "Multiset(`set[K]`)", "Multiset(`x` `for K`)", "Multiset(`+K` `for T`)",
        "`Multiset[K]` * (`int` % 3 - 1)", "Multiset({`K`: `int` % 3, `K`: 2})", "Multiset(`list[K]`)",
        "sum((`+Multiset[K]` `for T`), `Multiset[K]`)",
    ],
    "dict[K, T]": ["{`x`: `+T` `each K`}", "{`x`: `+T` `each K`}"],
    "Partial[K, V]": ["{`x`: `+V` `some K`}", "{`x`: `+V` for `x` in `set[K]` | {`K`}}"],
}  # fmt: skip

#: What a loop can run through, for each pattern of items.
SOURCES = {
    "T": ["(`T`, `T`)", "`tuple[T, T]`", "`dict[N, T]`.values()", "`list[T]`"],
    "V": ["`!Partial[K, V]`.values()"],
    "K": ["`set[K]`", "`set[K]`", "`set[K]`", "`Multiset[K]`", "`!Partial[K, V]`"],
    "N": ["`name N`", "`name N`", "`dict[N, U]`.keys()"],
    "int": ["range(3)", "range(SEATS)", "range(-1, 2)"],
    "tuple[N, T]": ["`dict[N, T]`.items()"],
    "tuple[K, V]": ["`!Partial[K, V]`.items()"],
}

_GAP = re.compile(r"`([^`]+)`")
_LOOP = re.compile(r"`(?:for|each|some|fn|over) ([^`]+)`|for `x` in `set\[(K)\]`")


class Scope(NamedTuple):
    #: The (text, type) of the locals.
    names: tuple = ()
    #: The states that can be read: none, `now`, or `now` and `after`.
    moments: tuple = ("now",)
    #: Whether the formula must be the same under every reading.
    is_shape: bool = False

    def with_name(self, name, type):
        return self._replace(names=(*self.names, (name, type)))


class Formulas:
    """`declarations` gathers the definitions that its formulas call."""

    def __init__(self, random, *, nests_cells):
        self.random = random
        self.shapes = Shapes(random, nests_cells=nests_cells)
        self.variables, self.parameters, self.constants = {}, {}, {}
        self.declarations = []
        #: For each type, the calls of definitions that give one, as forms.
        self.calls = {}
        #: The calls of effects that may be supposed, as forms.
        self.effects = []
        self._helpers, self._forms, self._count = {}, {}, 0

    def name(self, stem="x"):
        self._count += 1
        return f"{stem}{self._count}"

    def type(self, letter="T", scope=Scope()):  # noqa: B008 (a Scope never changes)
        """Mostly a type that the state holds somewhere, so that formulas depend on it."""
        if scope.moments and self.random.random() < 0.8:
            held = self.shapes.parts(self.random.choice(list(self.variables.values())))
            if self.shapes.fits(letter, type := self.random.choice(held)):
                return type
        return self.shapes.some(letter)

    def formula(self, type, depth, scope):
        random = self.random
        if depth <= 0 or random.random() < (0.03 if type == "bool" else 0.15):
            return self._leaf(type, scope)
        if "after" in scope.moments and random.random() < 0.15:
            # Not every local may be named in there.
            return f"afterwards({self.formula(type, depth, Scope())})"
        if scope.moments == ("now",) and self.effects and random.random() < 0.03:
            effect = self.filled(random.choice(self.effects), {}, depth - 1, scope)
            return f"supposing({effect}, {self.formula(type, depth - 1, scope)})"
        if scope.moments and type in self.calls and random.random() < 0.15:
            form, letters = random.choice(self.calls[type]), {}
        else:
            general, special = self._forms_for(type)
            form, letters = random.choice(special if special and random.random() < 0.7 else general)
        return f"({self.filled(form, dict(letters), depth - 1, scope)})"

    def _forms_for(self, type):
        """The forms that make any type, and those that make this one."""
        if type not in self._forms:
            records, found = self.shapes.records, list(self._fitting(FORMS, type))
            general = [(form, letters) for pattern, form, letters in found if pattern in "TV"]
            special = [(form, letters) for pattern, form, letters in found if pattern not in "TV"]
            general += [
                (f"`{record}`.{name}", {})
                for record, fields in records.items()
                for name, field in fields.items()
                if field == type
            ]
            self._forms[type] = general, special + [(form, {}) for form in self._displays(type)]
        return self._forms[type]

    def _fitting(self, table, type):
        for pattern, forms in table.items():
            if self.shapes.matches(parsed(pattern), type, letters := {}):
                yield from ((pattern, form, letters) for form in forms)

    def _displays(self, type):
        """The ways to write a value out, part by part."""
        match type:
            case "tuple", *items:
                return ["(" + "".join(f"`{spelt(item)}`, " for item in items) + ")"]
            case "dict", "Suit", item:
                return [
                    "{" + ", ".join(f"Suit.{each}: `{spelt(item)}`" for each in ENUMS["Suit"][::-1]) + "}"
                ]
            case "Partial", key, item:
                return [f"`same {spelt(type)}`({{`{spelt(key)}`: `{spelt(item)}`}}, 0)"]
            case str() if fields := self.shapes.records.get(type):
                return [f"{type}({', '.join(f'{name}=`{spelt(field)}`' for name, field in fields.items())})"]
        return []

    def _leaf(self, type, scope):
        random = self.random
        fitting = [name for name, its_type in scope.names if its_type == type]
        if fitting and random.random() < 0.75:
            return random.choice([*fitting, fitting[-1]])
        if scope.moments and random.random() < 0.8:
            places = [(f"{random.choice(scope.moments)}.{name}", its) for name, its in self.variables.items()]
            places = [each for each in (*places, *scope.names) if type in self.shapes.parts(each[1])]
            whole = [each for each in places if each[1] == type]
            if places and (part := self._part(*random.choice(whole * 3 + places), type, scope)):
                return part
        fixed = self.parameters if scope.is_shape else self.parameters | self.constants
        if (named := [name for name, its in fixed.items() if its == type]) and random.random() < 0.4:
            return random.choice(named)
        return f"({self.filled(random.choice(self._literals(type, scope)), {}, 0, scope)})"

    def _part(self, text, whole, type, scope):
        """A way into a value, to a part of the type, if there is a plain one."""
        if whole == type:
            return text
        steps = [each for each in self.steps_into(whole) if type in self.shapes.parts(each[1])]
        if not steps:
            return None
        step, part = self.random.choice(steps)
        return self._part(text + self.filled(step, {}, 0, scope._replace(moments=())), part, type, scope)

    def steps_into(self, type):
        """The forms that select a part of a value, each with the part's type."""
        match type:
            case "dict", key, item:
                return [(f"[`{spelt(key)}`]", item)]
            case "Partial", key, item:
                return [(f".get(`{spelt(key)}`)", ("option", item))]
            case "list", item:
                return [("[`int`]", item)]
            case "tuple", *items:
                return [(f"[{position}]", item) for position, item in enumerate(items)]
        return [(f".{name}", field) for name, field in self.shapes.records.get(type, {}).items()]

    def _literals(self, type, scope):
        match type:
            case "bool":
                return ["True", "False", *["House.on"] * (not scope.is_shape)]
            case "int":
                return ["0", "1", "1", "2", "3", "-3", "SEATS", "4294967296 + SEATS"]
            case "Player" | "Slot":
                return [f"{type}(0)", f"{type}(1)"]
            case "Cell" | "Pit":
                return [f"{type}(0, 0)", f"{type}(0, 1)", f"{type}(1 + 0, 2)"]
            case str() if members := (ENUMS | PLACES).get(type):
                return [f"{type}.{member}" for member in members]
            case "list", item:
                item = f"`{spelt(item)}`"
                return [f"`same {spelt(type)}`([{each}], 0)" for each in ("", item, f"{item}, {item}")]
            case "History", _:
                return [f"`same {spelt(type)}`(History(), 0)"]
            case "dict", key, item:
                return [f"{{`x`: `+{spelt(item)}` `each {spelt(key)}`}}"]
            case "option", item:
                return [f"`same {spelt(type)}`({each}, 0)" for each in ("None", f"`{spelt(item)}`")]
            case "set" | "Multiset" as kind, item:
                item = f"`{spelt(item)}`"
                return [
                    f"`same {spelt(type)}`({kind}(), 0)",
                    f"{kind}([{item}])",
                    f"{kind}([{item}, {item}])",
                ]
        return self._displays(type)

    def filled(self, form, letters, depth, scope):
        """The form, with a random text in each gap. Letters that are still free get a type."""

        def type_of(text):
            def known(pattern):
                if isinstance(pattern, tuple):
                    return pattern[0], *map(known, pattern[1:])
                if len(pattern) == 1 and pattern not in letters:
                    letters[pattern] = self.type(pattern, scope)
                return letters.get(pattern, pattern)

            return known(parsed(text))

        names = {"x": self.name(), "y": self.name()}
        loop = _LOOP.search(form)
        inner = scope.with_name(names["x"], type_of(loop[1] or loop[2])) if loop else scope

        def gap(match):
            word, _, rest = match[1].partition(" ")
            if word in names:
                return names[word]
            if word in ("for", "each", "some"):
                return self._clause(word, names["x"], type_of(rest), depth, scope, inner)
            if word == "fn":
                return f"lambda {names['x']}:"
            if word == "over":
                return self.formula(("list", type_of(rest)), depth, scope)
            if word == "way":
                return self.random.choice(
                    ["(0, 1)", "(1, -1)", "(-1, 0)", f"({self.formula('int', 0, scope)} % 3 - 1, 1)"]
                )
            if word == "name":
                return type_of(rest)
            if word in ("or", "key", "same"):
                return self._helper(word, type_of(rest), scope)
            type = type_of(match[1].lstrip("+!"))
            formula = self.formula(type, depth, inner if word[0] == "+" else scope)
            return (
                f"{self._helper('same', type, scope)}({formula}, {self.name('')})"
                if word[0] == "!"
                else formula
            )

        return _GAP.sub(gap, form)

    def _clause(self, word, item, type, depth, scope, inner):
        if word == "each":
            source = f"now.{UNNAMED_KEYS[type]}" if type in UNNAMED_KEYS else type
        elif word == "some":
            source = type if self.shapes.fits("N", type) else self.formula(("set", type), depth, scope)
        else:
            _, form, letters = self.random.choice(list(self._fitting(SOURCES, type)))
            source = self.filled(form, dict(letters), depth - 1, scope)
        if word == "each" or (word == "for" and self.random.random() < 0.4):
            return f"for {item} in {source}"
        # A literal True would make a partial dict whole.
        return f"for {item} in {source} if not not {self.formula('bool', max(depth, 1), inner)}"

    def _helper(self, word, type, scope):
        key = word, type, word == "key" and (bool(scope.moments), scope.is_shape)
        if key not in self._helpers:
            text = spelt(type)
            if word == "same":
                rest = f"(value: {text}, mark: int) -> {text}:\n    return value"
            elif word == "or":
                rest = f"(option: {text} | None, default: {text}) -> {text}:\n"
                rest += "    return default if option is None else option"
            else:
                own = Scope((("item", type),), scope.moments[:1], scope.is_shape)
                scores = [self._part("item", type, each, own) for each in ("int", "Player", "Slot")]
                score = (
                    next(filter(None, scores), None)
                    or f"int(item == {self._leaf(type, own._replace(names=()))})"
                )
                rest = f"(item: {text}) -> int:\n    return {score}"
            self._helpers[key] = self.name(f"{word}_")
            self.declarations.append(f"def {self._helpers[key]}{rest}")
        return self._helpers[key]

    def body(self, type, depth, scope):
        """The lines of a definition."""
        random, lines = self.random, []
        while depth > 1 and random.random() < 0.4:
            if random.random() < 0.6:
                line, scope = self.binding(depth - 2, scope)
                lines.append(line)
            elif random.random() < 0.3:
                return [
                    *lines,
                    *self.match(depth - 1, scope, lambda inner: self.body(type, depth - 1, inner)),
                ]
            else:
                test, if_true = self.test(depth - 2, scope)
                lines += [f"if {test}:", *indented(self.body(type, depth - 1, if_true))]
        return [*lines, f"return {self.formula(type, depth, scope)}"]

    def match(self, depth, scope, lines_in):
        """A statement whose cases leave no value out."""
        name = self.name()
        type, cases = self.random.choice([
            ("Suit", [("Suit.clubs | Suit.spades", None), ("Suit.hearts", None)]),
            (("option", "Card"), [("None", None), ("Card(is_high=True)", None), (f"Card({name}, _)", "Suit")]),
            (("tuple", "int", "bool"), [("0, _", None), (f"{name}, True if {name} > 1", "int"), ("_", None)]),
        ])  # fmt: skip
        subject = self.filled(f"`!{spelt(type)}`", {}, depth, scope)
        lines = [f"match {subject}:"]
        for pattern, captured in cases:
            inner = scope.with_name(name, captured) if captured else scope
            lines += indented([f"case {pattern}:", *indented(lines_in(inner))])
        return lines

    def binding(self, depth, scope):
        """A line that names a value or its items, and the scope after it."""
        type = self.type("T", scope)
        value = self.formula(type, depth, scope)
        if constructor_of(type) == "tuple" and self.random.random() < 0.7:
            names = [(self.name(), item) for item in type[1:]]
            target = "".join(f"{name}, " for name, _ in names)
        else:
            names = [(self.name(), type)]
            target = self.random.choice([names[0][0], f"{names[0][0]}: {spelt(type)}"])
        return f"{target} = {value}", scope._replace(names=(*scope.names, *names))

    def test(self, depth, scope):
        """A condition, and the scope in which it holds."""
        if self.random.random() < 0.7 or "after" in scope.moments:
            return self.formula("bool", depth, scope), scope
        name, type = self.name(), self.type("V", scope)
        option = self.filled("`!V | None`", {"V": type}, depth, scope)
        return f"({name} := {option}) is not None", scope.with_name(name, type)


def indented(lines):
    return [f"    {line}" for line in lines]
