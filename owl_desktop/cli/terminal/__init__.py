"""Prints safely, and fits text to the terminal."""
