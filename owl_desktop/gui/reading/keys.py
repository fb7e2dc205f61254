"""The list of keys. It is read from the actions, so it cannot fall behind them."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QWidget

from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.dialogs import Dialog
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import STRETCH, column, row


class KeysDialog(Dialog):
    def __init__(self, parent: QWidget, groups: Mapping[str, Iterable[QAction]]) -> None:
        super().__init__(parent, "Keys", width=900)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.cancel.set_label("Close")
        columns = (
            column(Label(title, Tone.MUTED, bold=True), _table(actions), STRETCH)
            for title, actions in groups.items()
        )
        self.body.addLayout(row(*columns, gap=32))
        self.body.addWidget(
            Label("Hold Shift with Up or Down to select several lines.", Tone.MUTED)
        )


def _table(actions: Iterable[QAction]) -> QGridLayout:
    table = QGridLayout()
    table.setHorizontalSpacing(12)
    table.setVerticalSpacing(7)
    table.setColumnStretch(1, 1)
    usable = (each for each in actions if each.isEnabled() and not each.shortcut().isEmpty())
    for number, each in enumerate(usable):
        keys = each.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        table.addWidget(Label(keys, Tone.ACCENT, scale=SMALL, bold=True), number, 0)
        table.addWidget(Label(each.text()), number, 1)
    return table
