"""Games of the specs in language-1/, each with a digest of all that was observed and legal along it.

Run as a script with a release installed, it writes the records anew.
"""

import hashlib
import json
from pathlib import Path
from random import Random

import rulewright

PROJECT = Path(__file__).parent / "language-1"


def digest(name, moves, project=PROJECT):
    game, seen = rulewright.start(name, project=project), []
    for move in [None, *moves]:
        if move:
            game.apply(move)
        seen.append([game.observe(), game.legal_moves()])
    return hashlib.sha256(json.dumps(seen, sort_keys=True).encode()).hexdigest()


def played(name, random):
    game, moves = rulewright.start(name, project=PROJECT), []
    while (legal := game.legal_moves()) and len(moves) < 250:
        move = random.choice(legal)
        for key, arg in move["args"].items():
            if isinstance(arg, dict) and "min" in arg:
                move["args"][key] = random.randint(arg["min"], 30 if arg["max"] is None else arg["max"])
        game.apply(move)
        moves.append(move)
    return moves


if __name__ == "__main__":
    for folder in sorted((PROJECT / "spec").iterdir()):
        name = folder.name.replace("_", "-")
        moves = played(name, Random(0))
        record = {"format": 1, "game": name, "note": digest(name, moves), "moves": moves}
        (PROJECT / "records" / f"{name}.json").write_text(json.dumps(record) + "\n", encoding="utf-8")
