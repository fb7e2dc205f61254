"""What the tabs of a Job share."""

from abc import abstractmethod
from collections.abc import Sequence

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QStackedLayout, QWidget

from owl_desktop.control.jobs import JobDetail
from owl_desktop.gui.context import Context
from owl_desktop.gui.reading.inputs import FindBar
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import STRETCH, column, holder


class JobTab(QWidget):
    """Shows `body`, or a sentence in its place. It does no work while it is out of sight."""

    title: str
    find_bar: FindBar | None = None

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.job: JobDetail | None = None
        self._is_stale = False
        self.body = column(gap=8)
        self.note = Label(tone=Tone.MUTED, wrap=True, selectable=True)
        around_note = column(self.note, STRETCH)
        around_note.setContentsMargins(0, 16, 0, 0)
        self.body.setContentsMargins(0, 12, 0, 0)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(holder(around_note))
        self._stack.addWidget(holder(self.body))

    def set_job(self, job: JobDetail | None) -> None:
        """None while the Job is being fetched: nothing of the one before may stay on show."""
        self.job, self._is_stale = job, True
        if job is None:
            self.forget()
            self.say("")
        elif self.isVisible():
            self._catch_up()

    @abstractmethod
    def show_job(self, job: JobDetail) -> None: ...

    def forget(self) -> None:
        """Called when another Job is about to be shown."""

    def say(self, text: str) -> None:
        self.note.setText(text)
        self._stack.setCurrentIndex(0)

    def show_body(self) -> None:
        self.note.setText("")
        self._stack.setCurrentIndex(1)

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self.job and self._is_stale:
            self._is_stale = False
            self.show_job(self.job)


class Chooser(QComboBox):
    """Stays on its first choice, whatever that becomes, until the user picks another."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)

    def offer(self, choices: Sequence[tuple[str, int]]) -> None:
        if list(choices) == [(self.itemText(n), self.itemData(n)) for n in range(self.count())]:
            return
        chosen = self.currentData() if self.currentIndex() > 0 else None
        self.clear()
        for text, value in choices:
            self.addItem(text, value)
        self.setCurrentIndex(max(0, self.findData(chosen)))
