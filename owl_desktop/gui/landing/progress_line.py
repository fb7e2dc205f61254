"""A spinner with what is under way, and the button that stops it."""

from PySide6.QtWidgets import QWidget

from owl_desktop.gui.context import Context
from owl_desktop.gui.landing.progress import Progress
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.feedback import Busy
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import column, row


class ProgressLine(QWidget):
    """Takes no room while nothing is under way."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._link = context.link
        self._progress: Progress | None = None
        self._busy = Busy()
        self._stop = Button("Stop", self._send_stop, tip="End the checks, and change nothing")
        self._why = Label(tone=Tone.MUTED, scale=SMALL, wrap=True)
        self._remedy = RemedyButton(context)
        line = row(self._busy, self._stop)
        line.setStretchFactor(self._busy, 1)
        self.setLayout(column(line, self._why, self._remedy, gap=6))
        self.hide()

    def show_progress(self, progress: Progress | None) -> None:
        self._progress = progress
        if progress:
            self._busy.start(progress.text)
            self._stop.setVisible(progress.stop is not None)
            self._why.say(progress.why_waiting)
            self._remedy.set_remedy(progress.remedy)
        self.setVisible(progress is not None)

    def _send_stop(self) -> None:
        if self._progress and self._progress.stop:
            self._link.send(self._progress.stop)
