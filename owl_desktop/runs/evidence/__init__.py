"""What Owl finds out for itself about a Job's work."""
