"""Git, as Owl uses it: worktrees, checkpoints, diffs and merges."""
