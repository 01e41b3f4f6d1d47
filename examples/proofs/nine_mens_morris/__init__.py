"""What is true of every game of nine men's morris."""
