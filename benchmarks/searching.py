"""How well the computer players play."""

import time
from random import Random

from benchmarks.players import ROOT
from rulewright.compiler import tuned_rules
from rulewright.frontend.load import load_spec
from rulewright.search.players import PLAYOUTS, Searcher
from rulewright.search.simulation import Run, Tally, simulate
from rulewright.search.statistics import in_words, share
from rulewright.semantics.moves import decode_move, encode_move
from rulewright.semantics.setup import Setup
from rulewright.semantics.traces import Trace
from rulewright.workers.pool import Workers

EXAMPLES = ROOT / "examples"
#: The game, the playouts of one player and of all others, and the games for each seat.
DUELS = [
    (EXAMPLES, "tic-tac-toe", 10 * PLAYOUTS, 10 * PLAYOUTS, 250),
    (EXAMPLES, "tic-tac-toe", 10 * PLAYOUTS, 0, 500),
    (ROOT, "medici-vs-strozzi", PLAYOUTS, 0, 20),
    (ROOT, "fresh-fish", PLAYOUTS, 0, 10),
    (EXAMPLES, "azul", PLAYOUTS, 0, 20),
    (EXAMPLES, "catan", PLAYOUTS, 0, 4),
    (ROOT, "medici-vs-strozzi", 10 * PLAYOUTS, PLAYOUTS, 10),
    (ROOT, "fresh-fish", 10 * PLAYOUTS, PLAYOUTS, 4),
    (EXAMPLES, "azul", 10 * PLAYOUTS, PLAYOUTS, 10),
    (EXAMPLES, "catan", PLAYOUTS, PLAYOUTS // 10, 4),
]


def duel_rows():
    with Workers(None) as workers:
        for project, game, ours, theirs, games in DUELS:
            setup, won, lost, seconds = Setup(load_spec(project, game)), 0, 0, 0
            seats = range(len(tuned_rules(setup).players))
            for seat in seats:
                run = Run(setup, games, seat, playouts=tuple(ours if it == seat else theirs for it in seats))
                tally = sum(simulate(run, workers), Tally())
                results = [each.winners for each in tally.endings.elements()]
                won += results.count({seat})
                lost += sum(bool(each) and seat not in each for each in results)
                seconds += tally.seconds
            total = games * len(seats)
            players = f"{ours} against {len(seats) - 1} × {theirs or 'random'}"
            yield (
                f"`{game}`",
                players,
                str(total),
                in_words(share(won, total)),
                str(lost),
                f"{seconds / total:.2g} s",
            )


def _bot(name, playouts, seed=1):
    import pyspiel

    game = pyspiel.load_game(name)
    return game, pyspiel.MCTSBot(
        game, pyspiel.RandomRolloutEvaluator(1, seed), 2.0, playouts, 1000, True, seed, False
    )


def _seconds(work):
    began = time.process_time()
    result = work()
    return time.process_time() - began, result


def playouts_a_second(game, theirs, playouts=5000):
    """Ours and the bot's, at the first move."""
    rules, (other, bot) = tuned_rules(Setup(load_spec(EXAMPLES, game))), _bot(theirs, playouts)
    searcher = Searcher(rules, 0, playouts)
    searcher.move(Trace(rules), Random(0))
    ours = min(_seconds(lambda: searcher.move(Trace(rules), Random(0)))[0] for _ in range(5))
    bots = min(_seconds(lambda: bot.step(other.new_initial_state()))[0] for _ in range(5))
    return playouts / ours, playouts / bots


def hex_match(games=100, playouts=2000):
    """The wins of our player, and the seconds of each side. Our playouts are set to keep below the bot's time."""
    rules = tuned_rules(Setup(load_spec(EXAMPLES, "hex"), {"rows": 7, "columns": 7, "swap": False}))
    won, spent, ours = 0, [0.0, 0.0], playouts
    for number in range(games):
        (other, bot), seat, random = _bot("hex(board_size=7)", playouts, number), number % 2, Random(number)
        trace, state, searcher = Trace(rules), other.new_initial_state(), Searcher(rules, seat, ours)
        before = list(spent)
        while trace.winners is None:
            (player,), example = rules.to_move(trace.state), rules.legal_moves(trace.state)[0]
            if player == seat:
                seconds, move = _seconds(lambda: searcher.move(trace, random))  # noqa: B023
                row, column = encode_move(rules.setup, move)["args"]["cell"]
                cell = 7 * row + column
            else:
                seconds, cell = _seconds(lambda: bot.step(state))  # noqa: B023
                data = encode_move(rules.setup, example) | {"args": {"cell": list(divmod(cell, 7))}}
                move = decode_move(rules.setup, data)
            spent[player != seat] += seconds
            trace.play(move)
            state.apply_action(cell)
        assert state.is_terminal()
        won += trace.winners == {seat}
        ours = round(0.9 * ours * (spent[1] - before[1]) / (spent[0] - before[0]))
    return in_words(share(won, games)), *spent
