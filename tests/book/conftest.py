import html
import re
import shutil

import pytest

from rulewright.book import build

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync"
)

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
    return build(fresh_fish, tmp_path_factory.mktemp("book"), draft=True).parent


@pytest.fixture(scope="session")
def german_book(fresh_fish, tmp_path_factory):
    return build(fresh_fish, tmp_path_factory.mktemp("book"), lang="de", draft=True).parent


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if path is None:
        pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=FLAGS.split())


@pytest.fixture
def desktop(browser):
    """A page that must raise no error, log none, and ask for nothing but files."""
    tab, troubles = browser.new_page(viewport={"width": 1400, "height": 900}, offline=True), []
    tab.on("pageerror", lambda error: troubles.append(error))
    tab.on("console", lambda message: message.type == "error" and troubles.append(message.text))
    tab.on(
        "request", lambda request: request.url.startswith(("file:", "data:")) or troubles.append(request.url)
    )
    yield tab
    tab.close()
    assert troubles == []


@pytest.fixture
def phone(desktop):
    desktop.set_viewport_size({"width": 360, "height": 700})
    return desktop
