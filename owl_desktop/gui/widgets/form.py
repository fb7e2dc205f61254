"""Labelled inputs that show a refusal beside the one at fault."""

from typing import NamedTuple, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from owl_desktop.core.errors import OwlError
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.labels import Label, literal
from owl_desktop.gui.widgets.layout import column, holder, restyle

_Input = TypeVar("_Input", bound=QWidget)


class _Field(NamedTuple):
    name: Label
    input: QWidget
    row: QWidget
    hint: Label
    error: Label


class Form(QWidget):
    def __init__(self, *, stacked: bool = False) -> None:
        """Each label is to the left of its input or, if `stacked`, above it."""
        super().__init__()
        self._stacked = stacked
        self._fields: dict[str, _Field] = {}
        self._rows = QGridLayout()  # QFormLayout misjudges the height of wrapped text
        self._rows.setHorizontalSpacing(16)
        self._rows.setVerticalSpacing(10)
        self._rows.setColumnStretch(1, 1)
        self._general = _note(Tone.DANGER)
        self.setLayout(column(self._rows, self._general))

    def add(self, field: str, label: str, widget: _Input, hint: str = "") -> _Input:
        """`field` is the name by which an OwlError points at this input."""
        hint_label, error = _note(Tone.MUTED), _note(Tone.DANGER)
        lines = column(widget, error, hint_label, gap=4)
        name, place = Label(literal(label)), len(self._fields)
        self._fields[field] = _Field(name, widget, holder(lines), hint_label, error)
        self._rows.addWidget(self._fields[field].row, place, 1)
        self.set_hint(field, hint)
        name.setBuddy(widget)
        if label:
            widget.setAccessibleName(label)
        if not self._stacked:
            name.setAlignment(Qt.AlignmentFlag.AlignTop)
            name.setContentsMargins(0, 7, 0, 0)  # level with the text inside an input
            self._rows.addWidget(name, place, 0)
        elif label:
            lines.insertWidget(0, name)
        return widget

    def __contains__(self, field: str | None) -> bool:
        return field in self._fields

    def set_hint(self, field: str, hint: str) -> None:
        self._fields[field].hint.say(hint)
        self._fields[field].input.setAccessibleDescription(hint)

    def set_shown(self, field: str, shown: bool) -> None:
        self._fields[field].row.setVisible(shown)
        if not self._stacked:
            self._fields[field].name.setVisible(shown)

    def show_error(self, error: OwlError) -> None:
        """Beside its field if that is here, and otherwise below the form."""
        self.clear_errors()
        field = self._fields.get(error.field or "")
        if field is None or field.row.isHidden():
            self._general.say(error.message)
            return
        field.error.say(error.message)
        restyle(field.input, "invalid", True)
        field.input.setFocus()

    def clear_errors(self) -> None:
        self._general.say("")
        for field in self._fields.values():
            field.error.say("")
            restyle(field.input, "invalid", False)

    def error(self, field: str | None = None) -> str:
        """What is shown beside a field or, with none, below the form."""
        return (self._fields[field].error if field else self._general).text()


def _note(tone: Tone) -> Label:
    label = Label(tone=tone, scale=SMALL, wrap=True)
    label.hide()
    return label
