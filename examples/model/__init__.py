"""How the example games are drawn."""
