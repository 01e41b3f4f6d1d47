"""What the prover says about a theorem, and in which words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from rulewright.formats.records import Record
from rulewright.frontend.formulas import Names
from rulewright.infer.helpers import helper_from, with_ranking
from rulewright.ir.spec import Spec, Theorem
from rulewright.ir.types import IntType
from rulewright.prove.cases import Case, parameters_in, range_of
from rulewright.prove.induction import Proof
from rulewright.semantics.codec import Json, brief
from rulewright.semantics.setup import Setup


@dataclass(frozen=True)
class Verdict:
    theorem: Theorem
    outcome: Literal["proved", "refuted", "undecided"]
    #: For which games the verdict holds, in English.
    scope: str
    #: The parameters that it is limited to. All others, unless they are `tied`, range over their allowed values.
    fixed: dict[str, Json] = field(default_factory=dict)
    #: Those that keep a default which varies: each value, beside those of the parameters that decide it.
    tied: dict[str, list[dict[str, Json]]] = field(default_factory=dict)
    #: Whether it is true of all values of the variables' types, and so needs no induction.
    by_type: bool = False
    #: Why it is undecided, or proved only for the ordinary setups. The first line is a summary.
    reason: str = ""
    #: One game that breaks it, or two for a secret.
    counterexamples: tuple[Record, ...] = ()
    #: Whether a reading in force declares that it breaks the theorem.
    expected: bool = False
    #: Whether the game does not claim it at all.
    waived: bool = False
    #: The invariants that the proof assumes, all proved in the same run.
    uses: tuple[str, ...] = ()
    obligations: int = 0
    #: For a proof by exploration: how many there are in its scope.
    states: int = 0
    #: The actions that random play never reached, so that their hypotheses were not seen to be possible.
    unplayed: tuple[str, ...] = ()
    #: For a secret: the actions of which some moves may let it out, as its `until` allows or the rules declare.
    released_by: tuple[str, ...] = ()
    #: The queries of the proof, or the one that failed, as SMT-LIB, each under a name, if they were asked for.
    scripts: dict[str, str] = field(default_factory=dict, repr=False)
    #: Whether the user has named it, which makes even a helper a headline.
    is_asked_for: bool = False

    @property
    def method(self) -> str | None:
        if self.outcome == "proved":
            return "exploration" if self.states else "induction"
        return "play" if self.outcome == "refuted" else None

    @property
    def inferred(self) -> str | None:
        """The text of a helper, or of a ranking, that no file has."""
        return self.theorem.formula.span.text if self.theorem.formula else None

    @property
    def is_headline(self) -> bool:
        return self.is_asked_for or not self.theorem.is_helper or (self.counts and self.outcome != "proved")

    @property
    def counts(self) -> bool:
        """A helper that fails is merely dropped. But a value that leaves its range is a fault of the spec."""
        is_a_mere_helper = self.theorem.is_helper and not (self.theorem.range_of or self.is_asked_for)
        return not (self.waived or is_a_mere_helper)

    @property
    def is_a_surprise(self) -> bool:
        """Refuted though no reading says so, or not refuted though one does."""
        return self.counts and self.expected != (self.outcome == "refuted")

    def to_json(self) -> dict[str, Json]:
        records = [each.to_json() for each in self.counterexamples]
        return {
            "name": self.theorem.id,
            "verdict": self.outcome,
            "scope": self.scope,
            "method": self.method,
            "inferred": self.inferred,
            **dict(zip(("counterexample", "twin"), records, strict=False)),
            **{key: getattr(self, key) for key in _PLAIN},
        }

    @classmethod
    def from_json(cls, spec: Spec, data: dict[str, Json]) -> "Verdict":
        records = tuple(Record.from_json(data[key]) for key in ("counterexample", "twin") if key in data)
        plain: dict[str, Json] = {
            key: tuple(data[key]) if isinstance(data[key], list) else data[key] for key in _PLAIN
        }
        theorem = spec.theorems.get(data["name"]) or helper_from(Names(spec), data["inferred"])
        if theorem.kind == "ranking" and data["inferred"]:
            theorem = with_ranking(theorem, Names(spec), data["inferred"])
        return cls(theorem, data["verdict"], data["scope"], counterexamples=records, **plain)


_PLAIN = (
    "fixed",
    "tied",
    "by_type",
    "reason",
    "expected",
    "waived",
    "uses",
    "obligations",
    "states",
    "unplayed",
    "released_by",
)


def scope_of(setup: Setup, fixed: Mapping[str, Json], tied: Mapping[str, list[dict[str, Json]]]) -> str:
    """For example "games of any length; players 2 to 5, any allowed centres; default readings"."""
    spec = setup.spec

    def when(name: str, row: dict[str, Json]) -> str:
        others = " and ".join(f"{other} {brief(value)}" for other, value in row.items() if other != name)
        return f"{brief(row[name], 200)} for {others}"

    def values(name: str) -> str:
        type = spec.parameters[name].type
        if name in fixed:
            return f"{name} {brief(fixed[name], 200)} only"
        if name in tied:
            return f"{name} only at its default ({'; '.join(when(name, row) for row in tied[name])})"
        if (
            isinstance(type, IntType)
            and type.low
            and type.high
            and not parameters_in(spec, type.low, type.high)
        ):
            return f"{name} {setup.interpreter.value(type.low)} to {setup.interpreter.value(type.high)}"
        return f"any allowed {name}"

    parts = {name: values(name) for name in spec.parameters}
    conditions = [
        *(spec.definitions[name].body for name in spec.assumptions),
        *(range_of(spec.parameters[name]) for name in (*fixed, *tied)),
    ]

    def thins_out(names: set[str]) -> bool:
        """Whether a condition on these makes a range claim too much, with no "any allowed" to qualify it."""
        qualified = {name for name in names if parts[name].startswith("any allowed ")}
        limited = names & {*fixed, *tied}
        return bool(names - limited - qualified) and bool(limited or not qualified)

    is_thinned = any(thins_out(parameters_in(spec, condition)) for condition in conditions)
    params = ", ".join([*parts.values(), *(["where allowed"] if is_thinned else [])])
    return "; ".join(filter(None, ["games of any length", params, _readings(setup)]))


def _readings(setup: Setup) -> str:
    return setup.describe_readings() or ("default readings" if setup.readings else "")


def name_of_a_query(theorem: Theorem, case: Case, step: str, ending: object) -> str:
    return ".".join(
        filter(None, [theorem.id, case.label.replace(", ", "."), step.replace(" ", "-"), str(ending)])
    )


def explored(
    setup: Setup,
    theorem: Theorem,
    fixed: dict[str, Json],
    tied: dict[str, list[dict[str, Json]]],
    states: int,
) -> Verdict:
    return Verdict(theorem, "proved", scope_of(setup, fixed, tied), fixed, tied, states=states)


def proved(setup: Setup, proof: Proof) -> Verdict:
    theorem = proof.theorem
    scripts = {
        name_of_a_query(theorem, case, step, number): script
        for (case, step), result in proof.results.items()
        for number, script in enumerate(result.scripts, start=1)
    }
    uses = {each.id for result in proof.results.values() for each in result.uses} - {theorem.id}
    return Verdict(
        theorem,
        "proved",
        scope_of(setup, proof.plan.fixed, proof.plan.tied),
        proof.plan.fixed,
        proof.plan.tied,
        by_type=proof.by_type,
        uses=tuple(sorted(uses)),
        obligations=sum(result.obligations for result in proof.results.values()),
        unplayed=proof.unplayed,
        scripts=scripts,
    )


def refuted(setup: Setup, theorem: Theorem, records: tuple[Record, ...]) -> Verdict:
    params = ", ".join(f"{name} {brief(value, 200)}" for name, value in records[0].params.items())
    scope = "; ".join(filter(None, [f"one game of {len(records[0].moves)} moves", params, _readings(setup)]))
    return Verdict(theorem, "refuted", scope, records[0].params, counterexamples=records)
