"""The Driver for Claude Code."""
