"""The window, its pages and models, and the tray."""
