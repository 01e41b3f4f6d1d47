"""Playing many games: policies, rollouts, monitors, and the searches that are built on them."""
