"""Predicting the gaps of a text."""
