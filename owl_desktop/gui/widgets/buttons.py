"""Buttons, and actions with keys."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from owl_desktop.gui import icons
from owl_desktop.gui.theme import colours
from owl_desktop.gui.widgets.labels import literal, tooltip

Kind = Literal["primary", "secondary", "quiet", "tool"]


class Button(QPushButton):
    def __init__(
        self,
        text: str,
        on_click: Callable[[], object] | None = None,
        *,
        kind: Kind = "secondary",
        icon: str = "",
        icon_only: bool = False,
        keys: str = "",
        tip: str = "",
    ) -> None:
        """`keys`, such as "Ctrl+N", work while the button is visible, and its tooltip says so."""
        super().__init__()
        self._keys, self._icon_only = QKeySequence(keys), icon_only
        self.setProperty("kind", kind)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.set_label(text, tip)
        self.set_icon(icon)
        if on_click:
            self.clicked.connect(lambda: on_click())
        # A button's own shortcut acts 100 ms late, so the next keys would go astray.
        for each in {keys, keys.replace("Return", "Enter")} - {""}:  # Enter is the keypad's
            QShortcut(QKeySequence(each), self).activated.connect(self.click)

    def set_label(self, text: str, tip: str = "") -> None:
        self.setText("" if self._icon_only else literal(text))
        self.setAccessibleName(text)
        if keys := self._keys.toString(QKeySequence.SequenceFormat.NativeText):
            tip = f"{tip or text} ({keys})"
        self.setToolTip(tooltip(tip or (text if self._icon_only else "")))

    @property
    def keys(self) -> QKeySequence:
        return self._keys

    def set_icon(self, name: str) -> None:
        self._icon = name
        if name:
            is_primary = self.property("kind") == "primary"
            self.setIcon(icons.icon(name, colours().on_accent if is_primary else colours().muted))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.StyleChange:
            self.set_icon(self._icon)
        super().changeEvent(event)


def action(
    owner: QWidget, text: str, on_trigger: Callable[[], object], *keys: str, repeats: bool = True
) -> QAction:
    """Adds an action to a menu, or to a widget. Its keys work while the focus is within that.

    An action that decides on a Job must not repeat, or a held key would go on to the next Job.
    """
    result = QAction(literal(text), owner, autoRepeat=repeats)
    result.setShortcuts([QKeySequence(each) for each in keys])
    result.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    result.setShortcutVisibleInContextMenu(True)
    result.triggered.connect(lambda: on_trigger())
    owner.addAction(result)
    return result
