"""The dialogs that add Jobs: one by hand, or many from a file."""
