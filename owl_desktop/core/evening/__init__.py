"""The rules of `owl goodnight`: what would waste the night, and what to do about it."""
