"""The screen on which one Job is read and decided on."""
