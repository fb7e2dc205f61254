"""Replies as text for a person."""
