"""Offering a Job's work to its host, and reading what was said of it there."""
