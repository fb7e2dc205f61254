"""Runs a shell command with no network, no sight of secrets, and few places to write."""
