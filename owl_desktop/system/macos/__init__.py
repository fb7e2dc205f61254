"""The macOS side of each interface, through ctypes."""
