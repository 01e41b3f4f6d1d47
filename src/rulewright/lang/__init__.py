"""From a spec's source text to its typed form, with diagnostics."""
