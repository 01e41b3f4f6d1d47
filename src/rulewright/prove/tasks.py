"""What a worker is asked to prove, and what it answers."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from rulewright.infer.evidence import Evidence
from rulewright.ir.spec import Spec, Theorem
from rulewright.prove.cases import Case
from rulewright.prove.claims import Claim
from rulewright.prove.sampling import Witness
from rulewright.prove.solvers import Solver
from rulewright.semantics.codec import Json
from rulewright.support.cache import Cache
from rulewright.workers.pool import Workers

#: A step that takes too long is deferred, and taken up again with more patience when no easier one is left.
MOST_PATIENCE = 3


@dataclass(frozen=True)
class Job:
    """What all parts of one run of the prover share."""

    spec: Spec
    readings: dict[str, str]
    seed: int
    solver: Solver
    cache: Cache
    workers: Workers
    progress: Callable[[str], None]
    keeps_scripts: bool = False


@dataclass(frozen=True)
class Task:
    spec: Spec
    readings: dict[str, str]
    case: Case
    step: str
    claims: list[Claim]
    #: A played position in this case, with a move of this step's action if it is one.
    witness: Witness | None
    solver: Solver
    cache: Cache
    keeps_scripts: bool = False
    patience: int = 0
    #: What new helpers are guessed from, and the ids of those that have not held up.
    evidence: Evidence | None = None
    rejected: Collection[str] = ()
    #: What has been too hard in this run, each with the reason: queries, their kinds, and steps of a move.
    too_hard: Mapping[str, str] = field(default_factory=dict)
    #: What to show of each claim: the claim, the same only if the rules can be summarised, that it holds of every
    #: value of the variables' types, or that its `until` excuses no move.
    question: Literal["claim", "summary", "by type", "until"] = "claim"


@dataclass(frozen=True)
class Result:
    """What became of one theorem in one task."""

    kind: Literal["proved", "not inductive", "limit", "fault", "needs grounding", "vacuous"]
    details: str = ""
    obligations: int = 0
    #: If they were asked for: the queries that were unsatisfiable or, failing that, the one that was not.
    scripts: list[str] = field(default_factory=list)
    #: The invariants that were assumed.
    uses: tuple[Theorem, ...] = ()
    #: Those that a search had come to, each with how far-fetched it is.
    tried: tuple[tuple[Theorem, float], ...] = ()
    #: Whether more patience might prove it.
    is_hasty: bool = False
    #: Whether new helpers would have been sought, had there been evidence.
    wants_helpers: bool = False
    too_hard: Mapping[str, str] = field(default_factory=dict)
    #: Those of the state in which the step fails.
    params: dict[str, Json] = field(default_factory=dict)
