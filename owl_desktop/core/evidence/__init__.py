"""What Owl has found out about a Job's work, and what that adds up to."""
