"""What is true of every game of Hex."""
