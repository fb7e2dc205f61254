"""The Windows side of each interface, through ctypes."""
