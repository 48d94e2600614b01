"""Alphabets, cleaning and layouts: a user's text to symbol ids and back."""
