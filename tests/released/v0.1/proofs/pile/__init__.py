"""What is true of every game of Pile."""
