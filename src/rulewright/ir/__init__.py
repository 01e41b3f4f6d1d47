"""A checked spec: its nodes and types, and the analyses and passes over them."""
