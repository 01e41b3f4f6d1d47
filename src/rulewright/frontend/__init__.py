"""From the text of a spec to its IR, or to diagnostics."""
