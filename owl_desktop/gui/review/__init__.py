"""Looking at a Job's work, and deciding on it."""
