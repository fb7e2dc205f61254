"""Keeps what is typed into a dialog, so that neither Esc nor Quit loses it."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QPlainTextEdit, QWidget

from owl_desktop.gui.drafts import Drafts

PRIVATE = "private"  # the property of an input whose text must not reach the disk

_Box = QLineEdit | QPlainTextEdit


class TypedText(QObject):
    """Only what the user changed is kept, and never a secret."""

    def __init__(self, dialog: QWidget, drafts: Drafts, name: str) -> None:
        super().__init__(dialog)
        self._drafts, self._name = drafts, name
        lines = [each for each in dialog.findChildren(QLineEdit) if _is_plain(each)]
        boxes: list[_Box] = [*lines, *dialog.findChildren(QPlainTextEdit)]
        kept = (box for box in boxes if box.accessibleName() and not box.property(PRIVATE))
        self._boxes = {box.accessibleName(): box for box in kept}
        typed = drafts.forms.get(name, {})
        self.was_restored = False
        for label, box in self._boxes.items():
            if label in typed:
                box.selectAll()
                (box.insert if isinstance(box, QLineEdit) else box.insertPlainText)(typed[label])
                self.was_restored = True
        for box in self._boxes.values():
            # Queued, since a box says that it is modified only after it says that it changed.
            box.textChanged.connect(self._keep, Qt.ConnectionType.QueuedConnection)

    def _keep(self) -> None:
        self._drafts.keep(
            self._name,
            {
                label: box.text() if isinstance(box, QLineEdit) else box.toPlainText()
                for label, box in self._boxes.items()
                if (box if isinstance(box, QLineEdit) else box.document()).isModified()
            },
        )

    def forget(self) -> None:
        self._boxes = {}
        self._keep()


def _is_plain(line: QLineEdit) -> bool:
    is_number = isinstance(line.parent(), QAbstractSpinBox)
    return line.echoMode() is QLineEdit.EchoMode.Normal and not is_number
