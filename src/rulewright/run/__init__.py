"""Playing a spec: its meaning, its compiled form, records and search."""
