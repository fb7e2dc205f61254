"""Owl's icon, in the forms that each system takes."""

import sys
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from bundle import ROOT

SVG = ROOT / "resources/icons/owl.svg"


def write_icon(file: Path, pixels: int) -> Path:
    """The suffix gives the format. An .ico or .icns file also holds the smaller sizes."""
    picture = QImage(pixels, pixels, QImage.Format.Format_RGBA8888)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        QSvgRenderer(str(SVG)).render(painter)
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.frombytes("RGBA", (pixels, pixels), bytes(picture.constBits())).save(file)
    return file


def write_program_icon(folder: Path) -> str | None:
    """A Linux program holds no icon."""
    name = {"win32": "owl.ico", "darwin": "owl.icns"}.get(sys.platform)
    return str(write_icon(folder / name, 1024)) if name else None
