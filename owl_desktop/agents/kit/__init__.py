"""Finds and reads what the user has taught a tool, in the ways that both tools share."""
