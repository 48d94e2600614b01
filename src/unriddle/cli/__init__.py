"""Arguments, JSON and the terminal."""
