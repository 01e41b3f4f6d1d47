"""From replies to findings: a `Match` gives discrepancies, `blame` groups them, `confirming` shrinks them."""
