"""Inputs for lists, variables, choices and paths."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QUrl, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QFileDialog, QLineEdit, QSpinBox, QWidget

from owl_desktop.core.errors import OwlError
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.form_dialog import TextBox
from owl_desktop.gui.widgets.layout import restyle, row
from owl_desktop.gui.widgets.typed_text import PRIVATE

_VARIABLE = re.compile(r"(?:export\s+)?([A-Za-z_]\w*)=(.*)", re.DOTALL)
_HOME = re.compile(r"^~(?:[/\\]+|$)")
# Stands for a line break within one item, such as a check of several lines from the CLI.
_BREAK = "↵"


class LinesEdit(TextBox):
    """A list, with an item on each line."""

    def __init__(self, example: str = "", rows: int = 2) -> None:
        super().__init__(example, rows, mono=True)

    def lines(self) -> tuple[str, ...]:
        typed = (line.strip() for line in self.toPlainText().split("\n"))
        return tuple(line.replace(_BREAK, "\n") for line in typed if line)

    def set_lines(self, lines: Iterable[str]) -> None:
        self.setPlainText("\n".join(line.replace("\n", _BREAK) for line in lines))


class VariablesEdit(LinesEdit):
    def __init__(self) -> None:
        super().__init__("NAME=value")
        self.setProperty(PRIVATE, True)  # people paste credentials here, though Owl refuses them

    def variables(self) -> dict[str, str]:
        result = {}
        for number, line in enumerate(self.lines(), 1):
            if not (match := _VARIABLE.fullmatch(line)):
                raise OwlError(f"Line {number} is not of the form NAME=value.", field="env")
            result[match[1]] = match[2]
        return result

    def set_variables(self, variables: Mapping[str, str]) -> None:
        self.set_lines(f"{name}={value}" for name, value in variables.items())


class Picker(QComboBox):
    """A choice among values. Scrolling the page past it does not change it."""

    def __init__(self, choices: Mapping[str, str] | None = None) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.offer(choices or {})

    def offer(self, choices: Mapping[str, str]) -> None:
        """`choices` gives the words for each value. The choice is kept if it still can be."""
        chosen = self.value()
        self.clear()
        for value, words in choices.items():
            self.addItem(words, str(value))
        self.choose(chosen)

    def value(self) -> str:
        return str(self.currentData() or "")

    def choose(self, value: str) -> None:
        self.setCurrentIndex(max(0, self.findData(str(value))))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Counter(QSpinBox):
    """Scrolling the page past it does not change it."""

    def __init__(self, least: int, most: int) -> None:
        super().__init__(minimum=least, maximum=most)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class FolderEdit(QWidget):
    """A folder's path, typed or browsed for."""

    browsed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.line = QLineEdit(placeholderText="~/code/api")
        self.line.setAccessibleName(name)
        self.setLayout(row(self.line, Button("Browse…", self._browse)))
        self.setFocusProxy(self.line)

    def path(self) -> str:
        """Absolute, as the Scheduler wants it. A bare name is taken from the home folder."""
        typed = self.line.text().strip().strip("\"'")
        if typed.startswith("file:"):
            typed = QUrl(typed).toLocalFile()
        return typed and str(Path.home() / _HOME.sub("", typed))

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.DynamicPropertyChange and hasattr(self, "line"):
            restyle(self.line, "invalid", bool(self.property("invalid")))
        return super().event(event)

    def _browse(self) -> None:
        dialog = QFileDialog(self, "Choose a git repository", self.path() or str(Path.home()))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        dialog.fileSelected.connect(self._take)
        dialog.open()

    def _take(self, path: str) -> None:
        self.line.setText(path)
        self.browsed.emit()
