"""The table that every list in the window is: its view, its model and its cells."""
