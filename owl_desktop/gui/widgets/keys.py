"""The list of keys. It is read from the actions, so it cannot fall behind them."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QWidget

from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.dialogs import Dialog
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import STRETCH, column, row


class KeysDialog(Dialog):
    def __init__(
        self, parent: QWidget, groups: Mapping[str, Iterable[QAction | Button]], hint: str = ""
    ) -> None:
        super().__init__(parent, "Keys", width=300 * len(groups))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.cancel.set_label("Close")
        columns = (
            column(Label(title, Tone.MUTED, bold=True), _table(actions), STRETCH)
            for title, actions in groups.items()
        )
        self.body.addLayout(row(*columns, gap=32))
        if hint:
            self.body.addWidget(Label(hint, Tone.MUTED))


def _table(actions: Iterable[QAction | Button]) -> QGridLayout:
    table = QGridLayout()
    table.setHorizontalSpacing(12)
    table.setVerticalSpacing(7)
    table.setColumnStretch(1, 1)
    usable = dict.fromkeys(_entry(each) for each in actions if each.isEnabled())
    for number, (keys, text) in enumerate(entry for entry in usable if entry[0]):
        table.addWidget(Label(keys, Tone.ACCENT, scale=SMALL, bold=True), number, 0)
        table.addWidget(Label(text), number, 1)
    return table


def _entry(part: QAction | Button) -> tuple[str, str]:
    keys = part.keys if isinstance(part, Button) else part.shortcut()
    text = part.accessibleName() if isinstance(part, Button) else part.text()
    return keys.toString(QKeySequence.SequenceFormat.NativeText), text
