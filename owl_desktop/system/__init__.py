"""What Owl needs from the operating system: one small interface each, a module per platform."""
