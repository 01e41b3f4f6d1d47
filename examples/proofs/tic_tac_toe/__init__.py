"""What is true of every game of tic-tac-toe."""
