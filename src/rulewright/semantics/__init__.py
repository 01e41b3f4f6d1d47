"""What a spec means: values, the interpreter, and a game that can be played."""
