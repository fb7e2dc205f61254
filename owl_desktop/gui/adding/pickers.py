"""The inputs of a Job's form that offer choices."""

from collections.abc import Iterable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QLineEdit

from owl_desktop.control.snapshot import Snapshot

_FIXED_WIDTH = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon


class TextPicker(QComboBox):
    """Offers choices, and takes any other text as it is typed."""

    def __init__(self, blank: str) -> None:
        super().__init__()
        self.line = QLineEdit(placeholderText=blank)
        self.setLineEdit(self.line)
        self.setCompleter(None)  # type: ignore[arg-type]  # it would turn “#1” into “#12”
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setSizeAdjustPolicy(_FIXED_WIDTH)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.activated.connect(lambda: self.line.setCursorPosition(0))

    def offer(self, choices: Iterable[str]) -> None:
        """Leaves what is typed as it is."""
        wanted = ["", *choices]
        if wanted != [self.itemText(each) for each in range(self.count())]:
            text, cursor = self.currentText(), self.line.cursorPosition()
            with QSignalBlocker(self):
                self.clear()
                self.addItems(wanted)
                self.setCurrentIndex(max(self.findText(text), 0))
                self.setEditText(text)
            self.line.setCursorPosition(cursor)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def project_chooser(snapshot: Snapshot) -> QComboBox:
    chooser = QComboBox()
    chooser.setAccessibleName("Project")
    chooser.setSizeAdjustPolicy(_FIXED_WIDTH)
    chooser.setMinimumContentsLength(16)
    for project in snapshot.projects():
        chooser.addItem(f"{project.name}  ·  {project.account}", project.name)
    return chooser
