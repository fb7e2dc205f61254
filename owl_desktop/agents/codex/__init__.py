"""The Driver for Codex."""
