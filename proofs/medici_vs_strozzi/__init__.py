"""What is true of every game of Medici vs. Strozzi."""
