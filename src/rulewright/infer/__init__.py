"""Guessing, from played games, what a proof lacks. Nothing here is trusted: the prover proves each guess.

1. `measures` lists the numbers and conditions that can be said of a state, as text of the spec language.
2. `samples` works them out in played states, and `atoms` finds the bounds and the relations among them.
3. `clauses` joins a few atoms to a helper that all those states meet, and that a given state does not.
4. `rankings` picks the numbers that fall, and `writing` puts what was proved into a project's `proofs/`.
"""
