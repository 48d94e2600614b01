"""Alphabets, normalising, orthography, and reading files."""
