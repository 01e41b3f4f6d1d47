"""A game of luck to test the tester with, and a server that throws its own die, deals its own cards and may err."""

from random import Random

SPEC = '''
class Player(Index):
    count = 2

class Card(Enum):
    low = auto()
    middle = auto()
    high = auto()

class Rerolls(Ruling):
    """Is the die fair?"""
    fair = reading("It is fair.", default=True, because="It is usual.")
    sixes = reading("A six is three times as likely.")

class Table(State):
    turn: Player
    rolling: bool
    pot: int
    score: dict[Player, int]
    deck: dict[Card, int]
    dealt: int

now = Table.now()
after = Table.after()

@opening("The start")
def set_up() -> None:
    """Shuffle the deck."""
    after.deck = {Card.low: 4, Card.middle: 2, Card.high: 1}

@action("Dealing")
def deal(by: Chance, card: Card) -> None:
    """Turn up four cards."""
    require(now.dealt < 4)
    require(now.deck[card] > 0)
    odds(now.deck[card])
    after.deck[card] = now.deck[card] - 1
    after.dealt = now.dealt + 1

@action("Rolling")
def roll(by: Player) -> None:
    """In your turn, roll."""
    require(by == now.turn and now.dealt == 4 and not now.rolling)
    after.rolling = True

@action("The die")
def die(by: Chance, face: int) -> None:
    """A 1 loses the pot. {Rerolls}"""
    require(now.rolling)
    require(1 <= face <= 6)
    odds(3 if Rerolls.sixes and face == 6 else 1)
    after.rolling = False
    after.pot = 0 if face == 1 else now.pot + face
    after.turn = Player(now.turn + 1) if face == 1 else now.turn

@action("Holding")
def hold(by: Player) -> None:
    """Or bank the pot."""
    require(by == now.turn and not now.rolling)
    require(now.pot > 0)
    after.score[by] = now.score[by] + now.pot
    after.pot = 0
    after.turn = Player(by + 1)

@outcome("Winning")
def winners() -> set[Player] | None:
    """Ten points win."""
    best = {player for player in Player if now.score[player] >= 10}
    return best if best else None
'''


def move(by, action, **args):
    return {"by": by, "action": action, "args": args}


class Server:
    def ask(self, request):
        self.then = []
        if request["op"] == "start":
            self.random, self.turn, self.pot, self.score = self.seeded(request["seed"]), 0, 0, [0, 0]
            self.then += (move("chance", "deal", card=card) for card in self.cards())
        elif request["move"] in self.legal():
            self.play(request["move"])
        else:
            return {"illegal": "no"}
        while self.legal() and (own := self.own_move()):
            self.then.append(own)
            self.play(own)
        return {"state": self.state(), "then": self.then}

    def stop(self):
        return ""

    def legal(self):
        actions = [] if max(self.score) >= 10 else ["roll", "hold"] if self.pot else ["roll"]
        return [move(self.turn, action) for action in actions]

    def play(self, played):
        if played["action"] == "hold":
            self.score[self.turn] += self.pot
        else:
            self.then.append(move("chance", "die", face=(face := self.face())))
            if face > 1:
                self.pot += face
                return
        self.pot, self.turn = 0, 1 - self.turn

    def state(self):
        return {"winners": [seat for seat in (0, 1) if self.score[seat] >= 10] or None}

    def seeded(self, seed):
        return Random(seed)

    def cards(self):
        return self.random.sample(["low"] * 4 + ["middle"] * 2 + ["high"], 4)

    def face(self):
        return self.random.randint(1, 6)

    def own_move(self):
        return None
