"""Speaks the protocol for `pile`, with one mistake: it lets a player move out of turn."""

import json
import sys

RIVAL = {"first": "second", "second": "first"}

for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "start":
        pile, turn = request["params"]["stones"], "first"
    elif 1 <= (stones := request["move"]["args"]["stones"]) <= min(3, pile):
        pile, turn = pile - stones, RIVAL[turn]
    else:
        print(json.dumps({"illegal": "not that many"}), flush=True)
        continue
    print(json.dumps({"state": {"pile": pile, "winners": None if pile else [RIVAL[turn]]}}), flush=True)
