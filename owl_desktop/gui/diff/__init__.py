"""The widget that shows a diff. It knows nothing of Jobs."""
