"""A Job's branch and worktree: making them, saving the work in them, and removing them."""
