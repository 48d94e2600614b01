"""Putting the letters of each word back in order."""
