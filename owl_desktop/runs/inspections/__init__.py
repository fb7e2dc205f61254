"""Does the work of each kind of Inspection."""
