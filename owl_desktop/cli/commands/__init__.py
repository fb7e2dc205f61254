"""A module for each group of verbs, loaded on demand."""
