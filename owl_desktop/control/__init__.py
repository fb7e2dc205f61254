"""The commands, replies and errors that every front end uses, and their wire form."""
