"""A Driver per coding tool: its command line, its stream and its usage."""
