"""The theorems about each game, in the spec language. These files are read, never run."""
