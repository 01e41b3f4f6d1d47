"""What play has shown: the truth of each atom in each sampled state, 64 states to a word."""

import time
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from math import prod
from random import Random

import numpy as np

from rulewright.frontend.formulas import declared_name
from rulewright.infer.atoms import atoms_of
from rulewright.infer.measures import Wording
from rulewright.infer.rankings import rankings_of
from rulewright.infer.samples import Array, Samples, packed
from rulewright.ir import nodes as ir
from rulewright.ir.analysis import all_guards, reach
from rulewright.ir.spec import Spec
from rulewright.ir.types import EnumType
from rulewright.semantics.setup import Setup


class Evidence:
    def __init__(self, setups: Sequence[Setup], seed: int, deadline: float) -> None:
        samples = Samples(Wording(setups[0].spec), setups, Random(seed), deadline)
        self.measures, self.sizes, self.count = samples.measures, samples.sizes, samples.count
        #: For each value of the variable that says what the table waits for, the measure that it has that value.
        self.phases = _phases(setups[0].spec, samples)
        within = [samples.values[each] > 0 for each in self.phases]
        #: Those in which no move was played.
        self.final = [at for at, states in enumerate(within) if not states[samples.movers].any()]
        truths = atoms_of(samples, within) if samples.count and time.time() < deadline else {}
        self.atoms = list(truths)
        self.rankings = rankings_of(samples, self.phases) if samples.count and time.time() < deadline else []

        self.every_state = packed(np.ones(samples.count, bool))
        self.in_phase = list(map(packed, within))
        self.exists = {key: packed(each) for key, each in samples.exists.items()}
        #: Where the rows of each atom begin. It has one for each choice of values for its keys.
        self.starts = [0, *accumulate(prod(samples.shape(each.keys)) for each in self.atoms)]
        self.rows = np.zeros((self.starts[-1], len(self.every_state)), np.uint64)
        for number, atom in enumerate(self.atoms):
            self.truth(number)[...] = truths[atom]

    def truth(self, atom: int) -> Array:
        shape = (self.sizes[key] for key in self.atoms[atom].keys)
        return self.rows[self.starts[atom] : self.starts[atom + 1]].reshape(*shape, -1)


def _phases(spec: Spec, samples: Samples) -> list[int]:
    """Of the variables that hold a member of an enum, it is the one that the guards ask for most."""
    read = (node for node in reach(spec, *all_guards(spec)) if isinstance(node, ir.Variable))
    asked = Counter(
        each.name for each in read if isinstance(each.type, EnumType) and each.type != spec.players
    )
    numbers = {each.text: number for number, each in enumerate(samples.measures)}
    for name, _ in asked.most_common():
        variable = spec.variables[name]
        members = samples.wording.members(variable.type, len(numbers))
        texts = [f"now.{declared_name(variable.span)} == {each}" for each in members]
        if texts and all(each in numbers for each in texts):
            return [numbers[each] for each in texts]
    return []
