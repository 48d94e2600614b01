"""Scoring: character and word n-grams, the networks, and the pack that holds them."""
