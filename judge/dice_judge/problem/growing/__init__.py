"""Grows inputs from a problem's examples. The reference guides the search, and the examples say what is meant."""
