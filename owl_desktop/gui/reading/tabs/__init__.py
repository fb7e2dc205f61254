"""The tabs of the Reading screen."""
