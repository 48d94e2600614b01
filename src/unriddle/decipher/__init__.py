"""Breaking ciphers: hypotheses, the scheduler that finds the cheapest, clues and cribs."""
