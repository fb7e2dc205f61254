"""Reads a Job's work for the user's review. It changes no branch and no worktree."""
