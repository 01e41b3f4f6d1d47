"""Random games of Medici vs. Strozzi, tuned by hand: about the limit for generated Python.

It plays in the style of `rulewright simulate`, with the default parameters and readings, and dispatches on a phase
at every move, as generated code must. `check` tests the money and the number of tiles after each move.
Tiles are 0 to 25. A ship's cargo is one int: 4 bits of pull for each good, and the sum of values from bit 20.
"""

from random import Random

VALUE = [0, 1, 2, 3, 4, 4] * 4 + [5, 5]
PACK = [(v << 20) | ((2 if v == 0 else 1) << 4 * (t // 6) if t < 24 else 0) for t, v in enumerate(VALUE)]
TRACKS = tuple(
    (i, h, 4 * g) for i, (h, g) in enumerate(((0, 0), (0, 1), (0, 3), (1, 0), (1, 2), (2, 1), (2, 2), (2, 3)))
)
PAY = (0, 10, 10, 20, 30)
FREE = [tuple(h for h in range(3) if not used >> h & 1) for used in range(8)]
# A fleet's room is one int, 3 bits a ship.
ROOM0 = 3 | 4 << 3 | 5 << 6
LIMIT = [min(3, max(r & 7, r >> 3 & 7, r >> 6)) for r in range(512)]
STOW = [[(*(s for s in range(3) if r >> 3 * s & 7 >= n), -1) for r in range(512)] for n in range(4)]
ABOARD = [12 - (r & 7) - (r >> 3 & 7) - (r >> 6) for r in range(512)]


def score(cargo, markers):
    a = b = 0
    for h in 0, 1, 2:
        x, y = cargo[h] >> 20, cargo[h + 3] >> 20
        if x > y:
            a += 20
        elif y > x:
            b += 20
    for i, h, shift in TRACKS:
        at = markers[i] + (cargo[h] >> shift & 15) - (cargo[h + 3] >> shift & 15)
        if at > 0:
            if at > 4:
                at = 4
            a += PAY[at]
        elif at:
            if at < -4:
                at = -4
            b += PAY[-at]
        markers[i] = at
    return a, b


def play(games, seed, check=False):
    rnd = Random(seed).random
    limit, stow, free, aboard = LIMIT, STOW, FREE, ABOARD
    moves = 0
    for _ in range(games):
        money, markers, bank = [300, 300], [0] * 8, 0
        for p in 0, 1, 1:
            bag, left = PACK[:], 26
            room, used, berth, cargo = [ROOM0, ROOM0], [0, 0], [-1] * 6, [0] * 6
            phase = n = lot = gone = 0
            while phase < 5:
                moves += 1
                if phase == 0:
                    if not n or (n < limit[room[p]] and rnd() < 0.5):
                        phase = 1 if left else 5
                    else:
                        price = int(rnd() * 41)
                        phase = 2
                elif phase == 1:
                    i = int(rnd() * left)
                    left -= 1
                    lot += bag[i]
                    bag[i] = bag[left]
                    n += 1
                    phase = 0
                elif phase == 2:
                    if rnd() < 0.5:
                        p = 1 - p
                    money[p] -= price
                    bank += price
                    phase = 3
                elif phase == 3:
                    r = room[p]
                    options = stow[n][r]
                    s = options[int(rnd() * len(options))]
                    if s < 0:
                        gone += n
                        phase = lot = 0
                    else:
                        room[p] = r = r - (n << 3 * s)
                        s += 3 * p
                        h = berth[s]
                        if h < 0:
                            phase = 4
                        else:
                            cargo[h] += lot
                            lot = 0
                            phase = 0 if r else 5
                    n = 0
                else:
                    options = free[used[p]]
                    h = options[int(rnd() * len(options))]
                    used[p] |= 1 << h
                    berth[s] = h = h + 3 * p
                    cargo[h] = lot
                    lot = 0
                    phase = 0 if r else 5
                if check and (
                    money[0] + money[1] + bank != 600
                    or left + n + gone + aboard[room[0]] + aboard[room[1]] != 26
                ):
                    raise AssertionError(moves)
            a, b = score(cargo, markers)
            money[0] += a
            money[1] += b
            bank -= a + b
    return moves
