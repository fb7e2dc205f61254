"""Looks at a repository as a Project: whether it can be one, and how to set it up."""
