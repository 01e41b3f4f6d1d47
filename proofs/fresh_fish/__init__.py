"""What is true of every game of Fresh Fish."""
