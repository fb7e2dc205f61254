"""Handing a folder or an address to the desktop."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication

from owl_desktop.gui.context import Context


def open_place(context: Context, place: Path | str) -> None:
    """Text is taken as an address, and only one on the web is opened."""
    url = QUrl.fromLocalFile(place) if isinstance(place, Path) else QUrl(place)
    is_safe = isinstance(place, Path) or url.scheme() in ("http", "https")
    if not (is_safe and QDesktopServices.openUrl(url)):
        QGuiApplication.clipboard().setText(str(place))
        context.toast(f"Nothing here opens {place}, so it is on the clipboard.")
