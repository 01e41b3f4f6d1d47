"""A game small enough to test the tester with: its spec, an engine, and a program that misbehaves on request."""

import json
import os
import sys
import time

SPEC = '''
HEAP: Annotated[int, Between(3, 12)] = parameter(7)
"""The number of stones."""

class Player(Index):
    count = 2

class LastStone(Ruling):
    """Who wins?"""
    wins = reading("Whoever takes the last stone wins.", default=True, because="It is usual.")
    loses = reading("Whoever takes the last stone loses.")

class Handful(Ruling):
    """How many stones fit in a hand?"""
    two = reading("Take at most two.", default=True, because="It is usual.")
    three = reading("Take at most three.")
    four = reading("Take at most four.")

class Table(State):
    turn: Player
    heap: Annotated[int, Between(0, None)]
    taken: dict[Player, int]

now = Table.now()
after = Table.after()

@opening("The start")
def set_up() -> None:
    """Make a heap of {HEAP} stones."""
    after.heap = HEAP

@rule("A handful")
def fits_in_a_hand(count: int) -> bool:
    """{Handful}"""
    return count <= (2 if Handful.two else 3 if Handful.three else 4)

@action("Taking")
def take(by: Player, count: int) -> None:
    """In your turn, take stones from the heap."""
    require(by == now.turn)
    require(count >= 1)
    require(count <= now.heap)
    require(fits_in_a_hand(count))
    after.heap = now.heap - count
    after.turn = Player(by + 1)
    keep(by, count)

@rule("Keeping")
def keep(player: Player, count: int) -> None:
    """Keep the stones that you take."""
    after.taken[player] = now.taken[player] + count

@outcome("Winning")
def winners() -> set[Player] | None:
    """{LastStone}"""
    if now.heap > 0:
        return None
    return {Player(now.turn + 1) if LastStone.wins else now.turn}

@observable
def heap() -> int:
    """The stones that are left."""
    return now.heap

@observable
def taken() -> dict[Player, int]:
    """The stones that each player has."""
    return now.taken
'''

THEOREMS = '''
from spec.toy.rules import HEAP, Player, after, now

@invariant()
def stones_conserved() -> bool:
    """No stone is lost."""
    return now.heap + sum(now.taken[player] for player in Player) == HEAP

@transition()
def turns_alternate() -> bool:
    """Nobody moves twice."""
    return after.turn != now.turn
'''

try:
    from rulewright import IllegalMove
except ImportError:  # As a program it runs without site-packages, and so starts at once.

    class IllegalMove(Exception):
        pass


class Nim:
    most, last_wins = 2, True

    def __init__(self, params):
        self.heap, self.turn, self.taken = params["heap"], 0, [0, 0]

    def allows(self, by, count):
        return by == self.turn and 1 <= count <= min(self.most, self.heap)

    def apply(self, move):
        by, count = move["by"], move["args"]["count"]
        if not self.allows(by, count):
            raise IllegalMove("no")
        self.take(by, count)

    def take(self, by, count):
        self.heap -= count
        self.taken[by] += count
        self.turn = 1 - by

    def observe(self):
        winners = None if self.heap else [1 - self.turn if self.last_wins else self.turn]
        to_move = [self.turn] if self.heap else []
        return {"heap": self.heap, "taken": self.taken, "winners": winners, "to_move": to_move}


def main(quirk="", pid_file=None):
    if pid_file:
        child = os.fork()
        if not child:
            time.sleep(60)
            os._exit(0)
        with open(pid_file, "a") as file:  # noqa: PTH123
            print(os.getpid(), child, file=file)
    if quirk == "banner":
        print("Nim 1.0 is ready", flush=True)
    game, games, is_damaged = None, 0, False
    for line in sys.stdin:
        request = json.loads(line)
        if request["op"] == "start":
            if is_damaged:
                os.abort()
            game, games = Nim(request["params"]), games + 1
        try:
            if request["op"] == "apply":
                game.apply(request["move"])
            reply = {"state": game.observe()}
        except IllegalMove:
            reply = {"illegal": "no"}
        if quirk == "leaks" and games > 3 and "state" in reply:
            reply["state"]["heap"] += 1
        if quirk == "miscounts" and game.taken[1] == 2:
            game.taken[1] = 3
        is_damaged |= quirk == "damages" and game.taken[1] == 2
        text = json.dumps(reply)
        if quirk == "windows":
            text = "\ufeff" + json.dumps(json.loads(text, parse_int=float)) + "\r\n\r"
        if quirk == "chatters":
            print("thinking " * 20_000, file=sys.stderr)
        if game.taken[1] == 2:
            text = misbehave(quirk, text)
        sys.stdout.buffer.write(text.encode() + b"\n")
        sys.stdout.flush()


def misbehave(quirk, text):
    if quirk == "dies":
        sys.exit("out of stones \x1b[2J")
    if quirk == "hangs":
        time.sleep(60)
    while quirk in ("floods-stdout", "floods-stderr"):
        print("x" * 100_000, end="", file=sys.stdout if quirk == "floods-stdout" else sys.stderr)
    return {"truncates": text[:-1], "repeats": f"{text}\n{text}", "lists": "[]"}.get(quirk, text)


if __name__ == "__main__":
    main(*sys.argv[1:])
