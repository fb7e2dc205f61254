"""The SVG icons of resources/icons, in any colour and sharp at any scale."""

from functools import cache

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from owl_desktop.system.paths import resource

ICON_SIZE = 16


@cache
def _renderer(name: str, colour: str) -> QSvgRenderer:
    drawing = resource("icons", f"{name}.svg").read_bytes()
    return QSvgRenderer(drawing.replace(b"currentColor", colour.encode()))


def paint_icon(painter: QPainter, name: str, box: QRect | QRectF, colour: QColor) -> None:
    """Centred in `box`, and as large as fits."""
    side = min(box.width(), box.height())
    square = QRectF(0, 0, side, side)
    square.moveCenter(QRectF(box).center())
    _renderer(name, colour.name()).render(painter, square)


def icon(name: str, colour: QColor | None = None, sizes: tuple[int, ...] = (16, 32, 48)) -> QIcon:
    """With no `colour`, for the drawings that have their own."""
    return _icon(name, (colour or QColor()).name(), sizes)


@cache
def _icon(name: str, colour: str, sizes: tuple[int, ...]) -> QIcon:
    result = QIcon()
    for size in sizes:
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            paint_icon(painter, name, pixmap.rect(), QColor(colour))
        result.addPixmap(pixmap)
    return result
