"""What difference each reading makes: games that show it, and how often it matters."""
