"""Monte Carlo tree search inside native code.

A player decides in two steps: first on an action, and then on a move of it. So one action with a thousand moves does
not crowd out another that has one. The tree is a table of these choices, each under a hash of all that its player
knows of the way there. Each playout begins in one of the given worlds, which that player cannot tell apart.
"""

import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulewright.compiler import listing, memory
from rulewright.compiler.builds import Build
from rulewright.compiler.layout import Overflow, words
from rulewright.compiler.terms import Term
from rulewright.compiler.vectors import Stored, words_of
from rulewright.compiler.wasm import Place, Word, at, select, word
from rulewright.ir.analysis import hidden_arguments
from rulewright.search.native.moving import DONE, LUCK, QUOTA, REPORT, Mover, Play, mixed
from rulewright.search.policies import STRIDE, UNIFORM, Luck
from rulewright.semantics.moves import Move

MOST_PLAYOUTS = 100_000
#: What a win is worth.
ONE = 2**16

#: The words of an entry. `_DOUBT` is 1/√visits. `_NEXT` leads from an action to its moves, one after another.
#: `_VERDICT` is above 0 if the move wins at once, and below if it lets the next player do so.
_KEY, _VISITS, _TOTAL, _MEAN, _DOUBT, _VERDICT, _NEXT, _MOVE = range(8)
#: Its own orders. After them come the weights of the measures, each player's bias, and the worlds.
_PLAYER, _HORIZON, _SLOTS, _WORLDS, _WEIGHTS = range(5)
#: The constant of UCB1.
_EXPLORATION = 0.7
_DEEPEST = 200
#: A stride that visits every position in a list of moves, out of their order.
_PRIME = 1_000_003


class Option(NamedTuple):
    """What the search has found out about a first move."""

    move: Move
    visits: int
    #: The mean reward, from 0 for a loss to 1 for a win.
    value: float


class Cutoff(NamedTuple):
    """Where a playout stops short, and what the position is then worth to a player, in 1/`ONE` of a win."""

    moves: int
    #: Of the player's measures, less the mean of everybody's.
    weights: Sequence[int] = ()
    biases: Sequence[int] = ()


class TreeSearch:
    def __init__(self, build: Build, players: int, measures: Term | None, all_can_lose: bool) -> None:
        """The `measures` are some numbers for each player in turn.

        Winners share a win, and a game without any is a draw. But if `all_can_lose`, it is a whole win that all win.
        """
        self._build, self._writer = build, _Writer(build, players, measures, all_can_lose)
        self._play = Play(self._writer)
        self._table = self._play.program.view("table")
        #: The fuel that all its searches have burnt, which measures their work as no clock would.
        self.work = 0

    def options(
        self, settings: bytes, worlds: Sequence[bytes], player: int, playouts: int, cutoff: Cutoff, luck: Luck
    ) -> list[list[Option]]:
        """For each action that was tried. A playout that runs into a limit of native code is lost."""
        writer, machine, slots = self._writer, self._build.machine, _slots_for(playouts)
        numbers = [*cutoff.weights, *(cutoff.biases or [ONE // max(writer.players, 2)] * writer.players)]
        orders = words(player, cutoff.moves, slots, len(worlds), *numbers) + b"".join(worlds)
        actions, size = len(self._build.spec.actions), (slots + 1) * writer.entry_size
        with machine.lock:
            self._table[:size] = bytes(size)
            machine.write(memory.REPORT, bytes(8 * actions))
            while playouts > 0:
                playouts -= self._play(settings, worlds[0], UNIFORM, luck, playouts, orders).done
                self.work += memory.FULL_TANK - struct.unpack_from("<q", machine.memory, memory.FUEL)[0]
            firsts = struct.unpack_from(f"<{actions}q", machine.memory, memory.REPORT)
            return [moves for each in firsts if each and (moves := list(self._moves_after(each)))]

    def _moves_after(self, address: int) -> Iterator[Option]:
        table = self._table.cast("q")
        while address := table[address // 8 + _NEXT]:
            entry = table[address // 8 :][: self._writer.entry_size // 8].tolist()
            if entry[_VISITS]:
                move = self._build.listing.move(entry[_MOVE], entry[_MOVE + 1 :])
                yield Option(move, entry[_VISITS], entry[_MEAN] / ONE)


def _slots_for(playouts: int) -> int:
    """A playout adds two entries at most."""
    return 1 << (playouts * 5 // 2).bit_length()


def _entry(address: Word) -> Place:
    return Place(address, memory=1)


class _Writer(Mover):
    def __init__(self, build: Build, players: int, measures: Term | None, all_can_lose: bool) -> None:
        super().__init__(build, traces=False)
        code, room, self.players = self.code, self.module.room, players
        self._all_can_lose, self.entry_size = all_can_lose, 8 * (_MOVE + self.move_width)
        pages = (_slots_for(MOST_PLAYOUTS) + 1) * self.entry_size // 2**16 + 1
        if players > 64 or pages > memory.PAGES:
            raise Overflow
        self.module.declarations.append(f'(memory (export "table") {pages} {pages})')
        self._measures, self._count = measures, measures.width // players if measures else 0
        #: Hashes of what all have seen of this playout, and of what each player has hidden in it.
        self._public, self._private = code.local(), room(players)
        #: The entries that it has passed, each with its player.
        self._path, self._depth = room(2 * _DEEPEST + 4), code.local()
        #: Whether the tree still decides, and how many of the last moves in a row it has decided.
        self._is_in_tree, self._run = code.local(), code.local()
        self._hidden = [self._hidden_words(number) for number in range(len(self._actions))]

        with code.counting(QUOTA.load()) as done:
            code.store(DONE, done + 1)
            code.store(LUCK, LUCK.load() + STRIDE)
            self._pay(self._playout())
            code.return_if(self.is_low_on_fuel)

    def _hidden_words(self, number: int) -> int:
        """A bit for each word of a move."""
        action, offsets = self._actions[number], self._offsets[number]
        hidden = hidden_arguments(self.build.spec, action)
        return sum(2 ** (1 + offsets[at + 2]) - 2 ** (1 + offsets[at + 1]) for at in hidden)

    def _playout(self) -> Word:
        """Gives its length."""
        code, orders, width = self.code, self.orders, self.state_width
        code.set(self.luck, mixed(code, LUCK.load()))
        worlds = orders[_WEIGHTS + self._count + self.players]
        code.copy(at(memory.NOW), worlds[self.below(orders[_WORLDS].load()) * width], width)
        self.vectors.assign(
            [self._public, self._depth, self._run, self._is_in_tree], [*[word(0)] * 3, word(1)]
        )
        self.vectors.assign(Stored(self._private, self.players), [word(0)] * self.players)
        length, end = code.local(0), code.local(orders[_HORIZON].load())
        with code.repeat() as over:
            self.list_moves(over)
            code.leave(over, length.equals(end))
            self.choose()
            run = code.local(self._run)
            code.set(self._run, 0)
            with code.when(self._is_in_tree):
                with code.when(length.is_zero | self.is_chance(self.move[0]).is_zero):
                    self._decide(code.let(select(length.is_zero, orders[_PLAYER].load(), self.move[1])))
                    self.vectors.assign([end, self._run], [length + orders[_HORIZON].load(), run + 1])
                code.set(self._public, self._hash(self._public, is_public=True))
            self.make()
            code.set(length, length + 1)
        return length

    def _hash(self, start: Word, *, is_public: bool = False) -> Word:
        code, found = self.code, start
        hidden = (
            code.let(self._of_action(self._hidden, self.move[0])) if is_public and any(self._hidden) else None
        )
        for index, each in enumerate(self.move):
            found = mixed(code, found + STRIDE + (select(hidden >> index & 1, 0, each) if hidden else each))
        return found

    def _of_action(self, values: Sequence[int], action: Word) -> Word:
        return self.vectors.word_at(list(map(word, values)), action)

    def _decide(self, player: Word) -> None:
        code = self.code
        known = mixed(code, self._public + self._private[player].load() + player)
        row, count, key = self._best_action(player, known)
        action = self._claimed(key)
        with code.when(self._depth.is_zero):
            code.store(REPORT[Place(row)[listing.ACTION].load()], action)
        self._pick_move(_entry(action), row, count)
        key = self._hash(key)
        move = self._claimed(key, action)
        code.set(self._is_in_tree, _entry(move)[_VISITS].load().is_set & self._depth.is_less(_DEEPEST - 2))
        if any(self._hidden):
            with code.when(self._of_action(self._hidden, self.move[0])):
                code.store(self._private[player], key)
        self.vectors.assign(Stored(code.pin(self._path[self._depth * 2]), 4), [action, player, move, player])
        code.set(self._depth, self._depth + 2)

    def _slot(self, key: Word) -> Word:
        """The address of the entry with this key, or of a free one. It is never 0."""
        code, mask = self.code, self.orders[_SLOTS].load() - 1
        index, address = code.local(key), code.local()
        with code.repeat() as end:
            code.set(address, ((index & mask) + 1) * self.entry_size)
            found = code.let(_entry(address)[_KEY].load())
            code.leave(end, found.is_zero | found.equals(key | 1))
            code.set(index, index + 1)
        return address

    def _claimed(self, key: Word, action: Word | None = None) -> Word:
        """The entry with this key. Given an action's entry, a new one is the present move, and is added to that."""
        code, address = self.code, self._slot(key)
        entry = _entry(address)
        with code.when(entry[_KEY].load().is_zero):
            code.store(entry[_KEY], key | 1)
            if action is not None:
                self.vectors.assign(Stored(entry[_MOVE], self.move_width), self.move)
                code.store(entry[_NEXT], _entry(action)[_NEXT].load())
                code.store(_entry(action)[_NEXT], address)
        return address

    def _zeal(self, visits: Word) -> Word:
        """The constant times √ln(visits), in 1/256."""
        bits = word(64) - visits.apply("clz")
        return self.code.let((bits * round(_EXPLORATION**2 * 0.693 * 2**16)).root)

    def _promise(self, entry: Place, zeal: Word) -> Word:
        return entry[_MEAN].load() + entry[_VERDICT].load() + (entry[_DOUBT].load() * zeal >> 8)

    def _best_action(self, player: Word, known: Word) -> tuple[Word, Word, Word]:
        """Gives the address of the first row that the player has of it, the number of those moves, and its key."""
        code, groups = self.code, self.module.room(4 * len(self._actions) + 4)
        group, last, visits = code.local(groups.address), code.local(-1), code.local(0)
        with code.counting(self._end_of_rows, memory.ROWS, self._row_size) as address:
            row = Place(address)
            action = code.let(row[listing.ACTION].load())
            with code.when(row[listing.VALUES].load().equals(player) & self.is_chance(action).is_zero):
                with code.when(action.equals(last).is_zero):
                    slot = self._slot(key := mixed(code, known + action))
                    self.vectors.assign(
                        [last, group, visits], [action, group + 32, visits + _entry(slot)[_VISITS].load()]
                    )
                    self.vectors.assign(Stored(Place(group), 4), [address, word(0), key, slot])
                code.store(Place(group)[1], Place(group)[1].load() + row[listing.WEIGHT].load())
        code.overflow_if(last.is_less(0))
        zeal, best, most = self._zeal(visits), code.local(), code.local(-64 * ONE)
        with code.counting(group + 32, groups[4].address, 32) as each:
            entry = _entry(code.let(Place(each)[3].load()))
            untried = (Place(each)[2].load() >> 32) + 8 * ONE
            promise = code.let(select(entry[_VISITS].load(), self._promise(entry, zeal), untried))
            with code.when(most.is_less(promise)):
                self.vectors.assign([best, most], [each, promise])
        row_address, count, key = (code.let(Place(best)[index].load()) for index in range(3))
        return row_address, count, key

    def _pick_move(self, action: Place, row: Word, count: Word) -> None:
        """A few moves are each tried once. Of many, or of unknown ones, 2√n are drawn in n visits."""
        code, visits, number = (
            self.code,
            self.code.let(action[_VISITS].load()),
            Place(row)[listing.ACTION].load(),
        )
        are_listed = self._of_action([not (each.ranges or each.parts) for each in self._formats], number)
        are_few = code.let(are_listed & (count * 3).is_less(self.orders[_SLOTS].load() >> 1))
        is_listing = code.let(are_few & visits.is_less(count) & action[_VERDICT].load().is_zero)
        is_due = visits.is_less(4) | (visits * 4 - 4).root.is_less((visits * 4).root)
        is_widening, is_taken = code.let(is_due & (word(any(self._hidden)) | are_few.is_zero)), code.local(0)
        with code.when(is_listing.is_zero & (is_widening.is_zero | (are_listed.is_zero & self.below(2)))):
            best, may_follow = self._best_move(action, visits), code.local(1)
            with code.when(best):
                near = self.module.room(self.move_width)
                code.copy(near, _entry(best)[_MOVE], self.move_width)
                with code.when(is_widening):
                    code.set(may_follow, self._nudged(near))
                with code.when(may_follow):
                    code.set(is_taken, self.follow(near))
        with code.when(is_taken.is_zero):
            in_turn = ((action[_KEY].load() >> 8) + visits * _PRIME).apply("rem_u", count)
            self.take(code.local(row), code.local(select(is_listing, in_turn, self.below(count))))

    def _best_move(self, action: Place, visits: Word) -> Word:
        code, zeal = self.code, self._zeal(visits)
        each, best, most = code.local(action[_NEXT].load()), code.local(0), code.local(-64 * ONE)
        with code.repeat() as end:
            code.leave(end, each.is_zero)
            with code.when(most.is_less(promise := code.let(self._promise(_entry(each), zeal)))):
                self.vectors.assign([best, most], [each, promise])
            code.set(each, _entry(each)[_NEXT].load())
        return best

    def _nudged(self, move: Place) -> Word:
        """Changes the move's numbers by up to half, if it has any. So a good price is found, however high it is."""
        code, has_numbers = self.code, self.code.local(0)
        for number in code.cases(move.load(), len(self._actions)):
            form = self._formats[number]
            for position in () if form.parts else form.ranges:
                old = code.let(move[1 + position].load())
                reach = code.let((select(old.is_less(0), word(0) - old, old) >> 1) + 2)
                code.store(move[1 + position], old + self.below(reach * 2 + 1) - reach)
                code.set(has_numbers, 1)
        return has_numbers

    def _pay(self, length: Word) -> None:
        code, rewards = self.code, self.module.room(self.players)
        with code.when(self.is_over):
            winners, draw = code.let(words_of(self.winners)[1]), ONE // max(self.players, 2)
            is_whole = winners.is_zero | (winners.bit_count.equals(self.players) & self._all_can_lose)
            win = word(ONE).apply("div_u", select(is_whole, 1, winners.bit_count))
            # An early win is worth a little more than a late one, so that a player who is ahead gets on.
            haste = code.let(select(length.is_less(512), length, 512) & word(0) - winners.bit_count.equals(1))
            win, loss = code.let(win - (haste << 3)), code.let(select(winners, haste << 3, draw))
            for player in range(self.players):
                code.store(rewards[player], select(winners >> player & 1, win, loss))
            if not any(self._hidden):
                self._note_a_sudden_win(winners)
        with code.otherwise():
            for player, estimate in enumerate(self._estimates()):
                least = code.let(select(estimate.is_less(0), 0, estimate))
                code.store(rewards[player], select(least.is_less(ONE * 7 // 8), least, ONE * 7 // 8))
        with code.counting(self._depth * 2, step=2) as step:
            entry = _entry(code.let(self._path[step].load()))
            visits = code.let(entry[_VISITS].load() + 1)
            total = code.let(entry[_TOTAL].load() + rewards[self._path[step][1].load()].load())
            doubt = word(ONE * ONE).apply("div_u", visits).root
            self.vectors.assign(
                Stored(entry[_VISITS], 4), [visits, total, total.apply("div_u", visits), doubt]
            )

    def _note_a_sudden_win(self, winners: Word) -> None:
        """Means would take many visits to learn what this one shows."""
        code, last = self.code, self.code.pin(self._path[self._depth * 2 - 4])
        with code.when(self._run), code.when(winners.equals(word(1) << last[1].load())):
            for entry in (last, last[2]):
                code.store(_entry(entry.load())[_VERDICT], 16 * ONE)
            before = code.pin(self._path[self._depth * 2 - 6])
            with code.when(word(1).is_less(self._run)), code.when(before[1].load() - last[1].load()):
                code.store(_entry(before.load())[_VERDICT], -4 * ONE)

    def _estimates(self) -> list[Word]:
        code, count, weights = self.code, self._count, self.orders[_WEIGHTS]
        measures = self.ask(self._measures).place if self._measures else REPORT
        sums = [
            code.let(
                sum(
                    (measures[player * count + at].load() * weights[at].load() for at in range(count)),
                    word(0),
                )
            )
            for player in range(self.players)
        ]
        mean = code.let(sum(sums, word(0)).apply("div_s", self.players))
        return [code.let(each - mean + weights[count + player].load()) for player, each in enumerate(sums)]
