"""What can be said of a state: numbers and conditions, each for all values of a few keys, such as a seat and a card."""

import keyword
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import combinations, permutations, product
from typing import NamedTuple

from rulewright.frontend.formulas import Names, declared_name
from rulewright.frontend.modules import Signature
from rulewright.frontend.syntax import hyphenated
from rulewright.ir import nodes as ir
from rulewright.ir import types
from rulewright.ir.analysis import body_of, reach, variables_read
from rulewright.ir.source import Diagnostic
from rulewright.ir.spec import Spec
from rulewright.ir.types import Type

_MOST_KEYS = 3
#: The members of an enum are named one by one if it has no more: as the keys of a dict, and as a variable's values.
_FEW_KEYS, _FEW_VALUES = 3, 16


@dataclass(frozen=True)
class Measure:
    #: In it, `{0}` stands for the first key.
    text: str
    keys: tuple[Type, ...]
    #: For a condition, the text of its opposite.
    denial: str = ""
    #: How far-fetched it is, where a variable is 0.
    cost: float = 0
    #: The definition that it calls.
    function: str = ""
    #: Whether it is the same throughout a game.
    is_fixed: bool = False
    #: Whether it counts the items of a collection, of which another measure says if there are any.
    is_size: bool = False
    #: Whether the last key is an item of a collection, so that the sum over that key is the size.
    ends_in_an_item: bool = False
    #: A dict of dicts, one for each key, of numbers.
    table: ir.Expr = field(default=None, compare=False, repr=False)  # type: ignore[assignment]

    def number(self, keys: Sequence[str]) -> str:
        return f"int({self.text.format(*keys)})" if self.denial else self.text.format(*keys)

    def opened(self) -> tuple[list[str], ir.Expr]:
        """The names of the keys, and the number for them."""
        names, body = list[str](), self.table
        for _ in self.keys:
            assert isinstance(body, ir.Fold)
            names, body = [*names, body.item.name], body.body
        return names, body


class _Part(NamedTuple):
    """A part of a variable, or of a definition's value."""

    measure: Measure
    type: Type
    #: What must hold for it to be there.
    present: str = ""


class Wording:
    """Writes keys, values and sums in the words of one spec."""

    def __init__(self, spec: Spec) -> None:
        self.spec, self.names = spec, Names(spec)

    def key_names(self, keys: Sequence[Type], prefix: str = "") -> list[str]:
        names = []
        for at, key in enumerate(keys):
            order = ("", "other_", "third_", "fourth_")[keys[:at].count(key)]
            name = prefix + order + hyphenated(str(key)).replace("-", "_")
            while name in self.names.meanings or keyword.iskeyword(name) or name in names:
                name += "_"
            names.append(name)
        return names

    def loops(self, names: Sequence[str], keys: Sequence[Type]) -> str:
        return "".join(f" for {name} in {key}" for name, key in zip(names, keys, strict=True))

    def total(self, text: str, keys: Sequence[Type], *, is_condition: bool, kept: int = 0) -> str:
        """The sum over the keys but for the last few, which stay open."""
        summed = keys[: len(keys) - kept]
        names = self.key_names(summed, "each_")
        entry, loops = text.format(*names, *(f"{{{at}}}" for at in range(kept))), self.loops(names, summed)
        if is_condition:
            return f"sum(1{loops} if {entry})" if summed else f"int({entry})"
        return f"sum({entry}{loops})" if summed else entry

    def can_run_through(self, type: Type) -> bool:
        return types.is_finite(type) and self.names.meanings.get(str(type)) == type

    def members(self, type: Type, most: int) -> list[str]:
        is_plain = isinstance(type, types.EnumType) and not isinstance(type, types.PlaceType)
        members = getattr(type, "members", ()) if is_plain and self.can_run_through(type) else ()
        return [f"{type}.{each}" for each in members] if len(members) <= most else []


def measures_of(wording: Wording) -> list[Measure]:
    """The plainest come first."""
    found: dict[tuple[str, tuple[Type, ...]], Measure] = {}
    for measure in sorted(_Lister(wording).all(), key=lambda each: each.cost):
        if len(measure.keys) <= _MOST_KEYS and (measure.text, measure.keys) not in found:
            names = wording.key_names(measure.keys)
            text = measure.number(names)
            for name, key in reversed(list(zip(names, measure.keys, strict=True))):
                text = f"{{{name}: {text} for {name} in {key}}}"
            with suppress(Diagnostic):  # It may pass one of the limits on a formula's size.
                found[measure.text, measure.keys] = replace(measure, table=wording.names.formula(text))
    return list(found.values())


class _Lister:
    def __init__(self, wording: Wording) -> None:
        self.wording, self.spec, spec = wording, wording.spec, wording.spec
        self.variables = {f"now.{declared_name(each.span)}": each.type for each in spec.variables.values()}
        held = (part for type in self.variables.values() for part in types.types_in(type))
        tables = (each for each in held if isinstance(each, types.MapType) or types.is_collection(each))
        #: The types whose values the rules are likely to treat alike.
        self.key_types = list(dict.fromkeys([spec.players, *(types.parts_of(each)[0] for each in tables)]))

    def all(self) -> Iterator[Measure]:
        parts = [part for root in self._roots() for part in self._parts(root)]
        for measure in (each for part in parts for each in self._said_of(part)):
            yield measure
            yield from (
                () if measure.is_fixed or (measure.function and measure.keys[2:]) else self._totals(measure)
            )
        yield from self._subsets([each for each in parts if isinstance(each.type, types.SetType)])
        yield from self._fixed_numbers()

    def _roots(self) -> Iterator[_Part]:
        yield from (_Part(Measure(text, ()), type) for text, type in self.variables.items())
        for name, meaning in self.wording.names.meanings.items():
            if isinstance(meaning, ir.Expr):
                yield _Part(Measure(name, (), is_fixed=True), meaning.type)
            elif isinstance(meaning, Signature) and meaning.result and self._can_be_asked(meaning.name):
                reads_the_state = variables_read(self.spec, *body_of(self.spec, meaning.name))
                for args in product(*(self._keys(each.type, is_first=True) for each in meaning.parameters)):
                    call = Measure(f"{name}(", (), cost=0.5, function=meaning.name)
                    for at, (arg, parameter) in enumerate(zip(args, meaning.parameters, strict=True)):
                        call = _with_key(call, call.text + (", @" if at else "@"), arg, parameter.type)
                    if reads_the_state or any(each in self.variables for each in args):
                        yield _Part(replace(call, text=f"{call.text})"), meaning.result)

    def _can_be_asked(self, function: str) -> bool:
        """What is shown to the players mostly repeats a variable."""
        is_shown = function in (*self.spec.observables.values(), *self.spec.views.values())
        is_of_a_move = any(isinstance(it, ir.After) for it in reach(self.spec, *body_of(self.spec, function)))
        return (
            len(self.spec.definitions[function].parameters) <= _MOST_KEYS
            and not is_shown
            and not is_of_a_move
        )

    def _keys(self, type: Type, *, is_first: bool) -> list[str]:
        """What can stand for a value of the type. An empty text is a new key."""
        named = [text for text, each in self.variables.items() if each == type]
        if not self.wording.can_run_through(type):
            return named[:2] if types.is_finite(types.required(type)) else []
        is_side = is_first and type == self.spec.players
        return ["", *named[:2], *(self.wording.members(type, _FEW_KEYS) if is_side else ())]

    def _parts(self, whole: _Part) -> Iterator[_Part]:
        yield whole
        measure, text = whole.measure, whole.measure.text
        inner: Iterable[_Part] = ()
        match whole.type:
            case types.MapType(key, item, partial) if len(measure.keys) < _MOST_KEYS:
                shape = f"{text}.get(@)" if partial else f"{text}[@]"
                keys = self._keys(key, is_first=not measure.keys)
                inner = (_Part(_with_key(measure, shape, each, key), item, whole.present) for each in keys)
            case types.OptionType(item) if not types.is_finite(item):
                inner = [_Part(measure, item, f"{whole.present}{text} is not None and ")]
            case types.RecordType(items=items, attributes=names) if not (
                types.is_finite(whole.type) or isinstance(whole.type, types.ListType)
            ):
                fields = (f"{text}.{names[at]}" if names else f"{text}[{at}]" for at in range(len(items)))
                inner = (
                    _Part(replace(measure, text=each), item, whole.present)
                    for each, item in zip(fields, items, strict=True)
                )
        for part in inner:
            yield from self._parts(part)

    def _said_of(self, part: _Part) -> Iterator[Measure]:
        for each in self._bare(part.measure, part.type):
            if not part.present:
                yield each
            elif each.denial:
                text = f"({part.present}{each.text})"
                yield replace(each, text=text, denial=f"not {text}")
            else:
                yield replace(each, text=f"({each.text} if {part.present.removesuffix(' and ')} else 0)")

    def _bare(self, measure: Measure, type: Type) -> Iterator[Measure]:
        text = measure.text

        def condition(yes: str, no: str, key: str = "", of: Type = type) -> Measure:
            said, denied = (_with_key(measure, each, key, of) if "@" in each else each for each in (yes, no))
            if isinstance(said, str) or isinstance(denied, str):
                return replace(measure, text=yes, denial=no)
            return replace(said, denial=denied.text, ends_in_an_item=not key)

        match type:
            case types.BoolType():
                yield condition(text, f"not {text}")
            case types.IntType():
                yield measure
            case types.SetType(item=item) | types.MultisetType(item=item) | types.ListType(item=item):
                yield replace(measure, text=f"len({text})", is_size=True)
                if not measure.is_fixed:
                    yield condition(f"bool({text})", f"not {text}")
                for key in self._keys(item, is_first=False):
                    if isinstance(type, types.SetType):
                        yield condition(f"@ in {text}", f"@ not in {text}", key, item)
                    else:
                        counted = _with_key(measure, f"{text}.count(@)", key, item)
                        yield replace(counted, ends_in_an_item=not key)
            case types.OptionType():
                yield condition(f"{text} is not None", f"{text} is None")
        if types.is_finite(item := types.required(type)) and not measure.is_fixed:
            keys = self._keys(item, is_first=False) if item in self.key_types or measure.keys else []
            if not measure.keys or item not in self.key_types:
                keys = [*keys, *self.wording.members(item, _FEW_VALUES)]
                keys += [f"{item}(0)"] if isinstance(item, types.IndexType) and not measure.keys else []
            for key in (each for each in keys if each != text):
                yield condition(f"{text} == @", f"{text} != @", key, item)

    def _totals(self, measure: Measure) -> Iterator[Measure]:
        """Over all keys, and over all but the last."""
        for kept in (0, 1):
            if len(measure.keys) > kept and (kept or not measure.ends_in_an_item):
                text = self.wording.total(
                    measure.text, measure.keys, is_condition=bool(measure.denial), kept=kept
                )
                keys = measure.keys[len(measure.keys) - kept :]
                yield Measure(text, keys, cost=measure.cost + 0.4, function=measure.function)

    def _subsets(self, sets: Sequence[_Part]) -> Iterator[Measure]:
        """A clause can say that one set lies within another, but only this can say that it does not."""
        plain = [each for each in sets if not (each.measure.keys or each.present or each.measure.is_fixed)]
        for (one, type, _), (other, its_type, _) in permutations(plain, 2):
            if type == its_type and not (one.function and other.function):
                text, cost = f"{one.text} <= {other.text}", one.cost + other.cost + 0.5
                yield Measure(text, (), f"not {text}", cost, one.function or other.function)

    def _fixed_numbers(self) -> Iterator[Measure]:
        for key in self.key_types:
            if isinstance(key, types.IndexType) and self.wording.can_run_through(key):
                yield Measure("int({0})", (key,), cost=0.5, is_fixed=True)
                yield Measure("{0} < {1}", (key, key), "{0} >= {1}", cost=0.5, is_fixed=True)
        numbers = [declared_name(it.span) for it in self.spec.parameters.values() if it.type == types.INT]
        for one, other in combinations(numbers[:4], 2):
            yield Measure(f"{one} * {other}", (), cost=1, is_fixed=True)


def _with_key(measure: Measure, shape: str, key: str, type: Type) -> Measure:
    """`@` in the shape is replaced by the key or, if that is empty, by a new one."""
    if key:
        return replace(
            measure,
            text=shape.replace("@", key),
            cost=measure.cost + (0.15 if key.startswith("now.") else 0.1),
        )
    return replace(measure, text=shape.replace("@", f"{{{len(measure.keys)}}}"), keys=(*measure.keys, type))
