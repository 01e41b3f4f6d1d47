"""Refuting theorems by play. A solver's model may be unreachable; a game from the opening position never is."""

from collections.abc import Mapping, Sequence
from random import Random

from rulewright.formats.records import Record
from rulewright.ir.spec import Spec, Theorem
from rulewright.search.finding import Effort, find
from rulewright.search.monitor import breaks, counterexample
from rulewright.search.parameters import setups_to_search
from rulewright.search.rollouts import varied_games
from rulewright.semantics.codec import Json
from rulewright.semantics.rules import Rules
from rulewright.semantics.traces import Trace

SEARCH_MOVES = 200_000
#: A secret is tried on this many twins of a game or so.
_COST_OF_A_SECRET = 10


def refute(
    spec: Spec,
    params: Mapping[str, Json],
    readings: Mapping[str, str],
    theorems: Sequence[Theorem],
    *,
    seed: int = 0,
    moves: int = SEARCH_MOVES,
) -> dict[str, tuple[Record, ...]]:
    """For each theorem that random play breaks, a shrunk game that shows it; for a secret, two."""
    random = Random(seed)
    found = find(
        {each.id: breaks(each) for each in theorems},
        varied_games(setups_to_search(spec, params, readings, random), random),
        Effort(moves, patience=20_000, shrinking=40_000),
        given=params,
        costs={each.id: _COST_OF_A_SECRET for each in theorems if each.kind == "secret"},
    )
    return {id: _confirmed(spec.theorems[id], trace) for id, trace in found.items()}


def _confirmed(theorem: Theorem, trace: Trace) -> tuple[Record, ...]:
    """The last word is the interpreter's, so that no fault of the compiler can refute a theorem."""
    found = counterexample(theorem, Trace(Rules(trace.rules.setup), trace.moves))
    assert found is not None, f"the compiled rules break {theorem.id}, but the interpreter does not"
    return found.records
