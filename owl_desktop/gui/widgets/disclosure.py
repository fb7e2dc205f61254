"""A heading that folds something away."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.labels import ElidedLabel
from owl_desktop.gui.widgets.layout import row


class Disclosure(QWidget):
    toggled = Signal(bool)

    def __init__(self, title: str, keys: str = "") -> None:
        super().__init__()
        self.is_open = False
        self.button = Button(title, self._toggle, kind="quiet", icon="chevron-right", keys=keys)
        self.button.setText(f" {self.button.text()}")  # Qt sets it too close to the icon
        self.summary = ElidedLabel(tone=Tone.MUTED, scale=SMALL)
        line = row(self.button, self.summary, gap=4)
        line.setStretch(1, 1)
        self.setLayout(line)

    def set_open(self, is_open: bool) -> None:
        self.is_open = is_open
        self.button.set_icon("chevron-down" if is_open else "chevron-right")
        self.button.setAccessibleDescription("expanded" if is_open else "collapsed")
        self.toggled.emit(is_open)

    def _toggle(self) -> None:
        self.set_open(not self.is_open)
