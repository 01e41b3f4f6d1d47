"""What is true of every game of ultimate tic-tac-toe."""
