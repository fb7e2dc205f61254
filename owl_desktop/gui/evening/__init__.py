"""“Good night”, and what the window says of a night that may not happen."""
