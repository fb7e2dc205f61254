"""Owl uses only local sockets, which need neither plugins nor OpenSSL."""

hiddenimports = ["PySide6.QtCore"]
