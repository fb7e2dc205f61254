"""Takes in what the user hands over with a Job, and hands its conversation back."""
