"""The proofs of the lemmas about graphs."""

from rulewright.prove import graphs
from rulewright.prove.instances import Breadth, Query
from rulewright.prove.solvers import Solver


def lemma_scripts() -> dict[str, str]:
    return {
        name: Query(hypotheses, goal, [], Breadth.FULL, is_lemma=True).script
        for name, hypotheses, goal in graphs.lemmas()
    }


def unproved_lemma(solver: Solver) -> str | None:
    """What is wrong with the first."""
    for name, script in lemma_scripts().items():
        if (answer := solver.ask(script)).answer != "unsat":
            return (
                f"the graph lemma {name} is not proved: {solver.name} {answer.why or 'says ' + answer.answer}"
            )
    return None
