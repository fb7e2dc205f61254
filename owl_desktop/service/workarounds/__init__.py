"""Tunings of Python, Qt and the C library.

Each module names the bug or the measurement behind it, and says when it can go. Times are medians
from Python 3.11 on Linux, on the machine that docs/performance.md describes.
"""
