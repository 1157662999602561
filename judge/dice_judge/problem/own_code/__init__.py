"""Runs the problem's own Python code, in a process of its own."""
