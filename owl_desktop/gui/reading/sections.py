"""The parts that the column beside the diff is made of."""

from PySide6.QtWidgets import QWidget

from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import Divider, Part, column, holder, row


def heading(text: str) -> Label:
    return Label(text, Tone.MUTED, bold=True)


def inset(*parts: Part) -> Part:
    """In line with the text of the rows that light up under the mouse."""
    line = row(*parts)
    line.setContentsMargins(8, 0, 8, 0)
    return line


def section(*parts: Part) -> QWidget:
    content = column(*parts, gap=6)
    content.setContentsMargins(8, 12, 8, 12)
    return holder(column(content, Divider(), gap=0))
