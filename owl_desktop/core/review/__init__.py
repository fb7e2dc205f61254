"""The user's reading of a Job's work: comments, marks, and what a second look shows."""
