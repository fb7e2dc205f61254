"""Loads PySide without its import hook. Import this before anything that uses Qt.

To support `from __feature__ import …`, which Owl does not use, PySide 6.12.1 reads the source of
every module that is imported after it, and Python's `linecache` keeps all that text:
https://bugreports.qt.io/browse/PYSIDE-2029 brought this in. It cost Owl's start 110 ms and 18 MiB.
This can go when tests/service/workarounds/test_import_hook.py passes without it.
"""

import builtins
from importlib import import_module

_plain_import = builtins.__import__
import_module("PySide6.QtCore")
builtins.__import__ = _plain_import
