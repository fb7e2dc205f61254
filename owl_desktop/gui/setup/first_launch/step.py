"""What the steps of the first launch share."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLayout

from owl_desktop.control.command import Command, Reply
from owl_desktop.control.projects import ProjectOptions
from owl_desktop.core.errors import OwlError
from owl_desktop.gui.context import Context
from owl_desktop.gui.theme import TITLE, Tone
from owl_desktop.gui.widgets.form import Form
from owl_desktop.gui.widgets.labels import Glyph, Label
from owl_desktop.gui.widgets.layout import column, row
from owl_desktop.gui.widgets.page import LiveWidget


@dataclass
class Choices:
    """What earlier steps have settled."""

    account: str = ""
    repository: ProjectOptions = field(default_factory=ProjectOptions)
    project: str = ""  # once it has been added


class Step(LiveWidget):
    name: str  # in the list of steps
    verb = "Continue"

    completed = Signal()
    refused = Signal(object)  # an OwlError, which may be about an earlier step's field
    waiting = Signal(str)  # what is being done, or nothing once it is over

    def __init__(
        self, context: Context, choices: Choices, title: str, lead: str, form: Form | None = None
    ) -> None:
        super().__init__(context)
        self.setAccessibleName(title)
        self.choices, self.form = choices, form or Form()
        heading = Label(title, scale=TITLE, bold=True, wrap=True)
        self.body = column(column(heading, Label(lead, Tone.MUTED, wrap=True), gap=6), gap=18)
        self.setLayout(self.body)

    @abstractmethod
    def submit(self) -> None:
        """Leads to `completed`, unless something is wrong."""

    def send(self, command: Command[Reply], doing: str, then: Callable[[Reply], object]) -> None:
        self._then = then
        self.form.clear_errors()
        self.waiting.emit(doing)
        self.context.link.send(command, self._agreed, self._refused)

    def _agreed(self, reply: object) -> None:
        self.waiting.emit("")
        self._then(reply)  # type: ignore[arg-type]

    def _refused(self, error: OwlError) -> None:
        self.waiting.emit("")
        self.refused.emit(error)


def point(icon: str, tone: Tone, title: str, text: str) -> QLayout:
    """A fact to take in at a glance, and its explanation."""
    glyph = Glyph(icon, tone, 18)
    words = column(Label(title, bold=True, wrap=True), Label(text, Tone.MUTED, wrap=True), gap=3)
    line = row(glyph, words, gap=12)
    line.setAlignment(glyph, Qt.AlignmentFlag.AlignTop)
    return line
