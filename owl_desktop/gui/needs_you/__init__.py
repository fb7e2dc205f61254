"""The page of blocked and exhausted Jobs."""
