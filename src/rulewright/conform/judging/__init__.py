"""From an engine's replies to findings: a `Match` gives sightings, `blame` groups them, `confirming` shrinks them."""
