"""The colours of pictures."""

import re

from rulewright.semantics.words import Words

#: The first eight, which the colour-blind can tell apart, also go to players who are not called after a colour.
COLOURS = {
    "blue": "#0072b2", "red": "#cc3311", "yellow": "#f0e442", "green": "#007f5f",
    "pink": "#cc79a7", "cyan": "#56b4e9", "orange": "#e69f00", "black": "#222222",
    "white": "#ffffff", "purple": "#6a3d9a", "violet": "#8f6bc7", "brown": "#7b4f2a",
    "grey": "#9a9a9a", "gray": "#9a9a9a", "gold": "#d9b23c", "silver": "#c4c8cc",
}  # fmt: skip
_TONES = ["#cfe6f7", "#ecd3e6", "#e3d2bb", "#cde9d7", "#fbe38e", "#f9d0bb"]


def is_colour(text: object) -> bool:
    return isinstance(text, str) and (text in COLOURS or bool(re.fullmatch("#[0-9a-fA-F]{6}", text)))


def paint(colour: str) -> str:
    return COLOURS.get(colour, colour)


def pale(tone: int) -> str:
    return _TONES[tone % len(_TONES)]


def called_after(name: object) -> str | None:
    """The colour of a player or an Enum member with a name such as `red`, `RED` or `red_army`."""
    return next((word for word in re.split("[-_ ]", str(name).lower()) if word in COLOURS), None)


def of_player(player: int | str, words: Words) -> str:
    """The colour that they are called after, or else one that nobody is."""
    taken = set(map(called_after, words.players))
    free = [each for each in COLOURS if each not in taken] or list(COLOURS)
    unnamed = [each for each in words.players if not called_after(each)]
    return called_after(player) or free[unnamed.index(player) % len(free)]


def lightness(colour: str) -> float:
    """Nearly the relative luminance of sRGB: 0 for black and 1 for white."""
    red, green, blue = (float((part / 255) ** 2.2) for part in bytes.fromhex(paint(colour)[1:]))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def ink_on(colour: str) -> str:
    """Black or white, whichever has more contrast."""
    return "#000" if lightness(colour) > 0.18 else "#fff"
