"""What is true of the example games."""
