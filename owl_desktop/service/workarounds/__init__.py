"""Tunings of Python, Qt and the C library. Each names the bug or measurement behind it."""
