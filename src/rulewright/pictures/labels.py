"""What is written on pieces and spaces. Words stand in for colour on grey paper and in a terminal."""

from rulewright.pictures.shapes import Piece, Space
from rulewright.semantics.words import Words


def label_of(piece: Piece, words: Words) -> str:
    return str(piece.label) or ("" if piece.owner is None else words.mark(piece.owner))


def caption_of(piece: Piece, words: Words) -> str:
    colour = piece.colour if piece.owner is None else None
    return str(piece.caption) or _colour_name(colour, str(piece.label), words)


def footnote_of(space: Space, words: Words) -> str:
    word = "" if isinstance(space.content, Piece) else str(space.content)
    return str(space.caption) or _colour_name(space.colour, word, words)


def _colour_name(colour: str | None, label: str, words: Words) -> str:
    """Nothing if the label has letters to say what the colour means."""
    if colour is None or any(map(str.isalpha, label)):
        return ""
    say = words.say
    names = {
        "blue": say("blue"), "red": say("red"), "yellow": say("yellow"), "green": say("green"),
        "pink": say("pink"), "cyan": say("cyan"), "orange": say("orange"), "purple": say("purple"),
        "violet": say("violet"), "brown": say("brown"), "grey": say("grey"), "gray": say("grey"),
        "gold": say("gold"), "silver": say("silver"),
    }  # fmt: skip
    if words.as_in_records:  # Paper has black and white, but a terminal does not.
        names |= {"black": "black", "white": "white"}
    return names.get(colour, "")
