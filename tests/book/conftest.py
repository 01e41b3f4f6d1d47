import html
import re

import pytest

from rulewright.book import build

RACE = '''
class Player(Index):
    """A runner."""

    count = 2

GOAL: Annotated[int, Between(2, 9)] = parameter(4, standing="assumed")
"""Where the race ends."""

class Stride(Ruling):
    """How far may one step go?"""

    short = reading("A step is 1 or 2.", default=True, because="Legs are short.")
    long = reading("A step is 1 to 3.")
    lazy = reading("A step is 0 to 2.", breaks=["game-ends"])

class Track(State):
    place: int
    turn: Player

now = Track.now()
after = Track.after()

@opening("The start")
def start() -> None:
    """Start at 0, and race to {GOAL}."""
    after.place = 0

@action("Stepping")
def step(by: Player, length: int) -> None:
    """Move the stone. {Stride}"""
    require(by == now.turn)
    require(length >= (0 if Stride.lazy else 1))
    require(length <= (3 if Stride.long else 2))
    after.place = now.place + length
    after.turn = Player(by + 1)

def left() -> int:
    return GOAL - now.place

@outcome("Winning")
def winners() -> set[Player] | None:
    """Whoever reaches the goal wins."""
    return {Player(now.turn + 1)} if left() <= 0 else None
'''


@pytest.fixture
def race(toy):
    """Loads a bare little game, with each (old, new) replaced, and further files in its spec folder."""

    def load(*edits, files=None, proofs=None):
        text = RACE
        for old, new in edits:
            assert text.count(old) == 1
            text = text.replace(old, new)
        spec = toy(text, proofs)
        for name, content in (files or {}).items():
            path = spec.root / "spec/toy" / name
            path.parent.mkdir(exist_ok=True)
            path.write_text(content, encoding="utf-8")
        return spec

    return load


@pytest.fixture(scope="session")
def page():
    """The text of a page's article, as a reader sees it with everything unfolded."""

    def text(folder, name):
        article = re.search("<article.*</article>", (folder / f"{name}.html").read_text("utf-8"), re.S)[0]
        return " ".join(html.unescape(re.sub("<script.*?</script>|<[^>]*>", "", article, flags=re.S)).split())

    return text


@pytest.fixture(scope="session")
def fresh_fish_book(fresh_fish, tmp_path_factory):
    return build(fresh_fish, tmp_path_factory.mktemp("book"), verdicts=[]).parent
