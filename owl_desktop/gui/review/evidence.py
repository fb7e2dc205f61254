"""A Job's verdict, with the evidence for it."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from owl_desktop.control.jobs import JobDetail, JobView
from owl_desktop.core.evidence.verdict import MARKS, Level, in_full
from owl_desktop.core.evidence.wording import has_more
from owl_desktop.core.text import joined
from owl_desktop.gui.job_status import VERDICTS
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.labels import ElidedLabel, Label
from owl_desktop.gui.widgets.layout import column, row
from owl_desktop.gui.widgets.pills import Pill
from owl_desktop.gui.widgets.reading import Passage, ShortReading, Style

_TONES = {
    Level.GOOD: Tone.GOOD,
    Level.NOTE: Tone.MUTED,
    Level.CAUTION: Tone.WARNING,
    Level.BAD: Tone.DANGER,
}


class EvidenceView(QWidget):
    """Takes no room before there is work."""

    def __init__(self) -> None:
        super().__init__()
        self._job: JobView | None = None
        self._detail: JobDetail | None = None
        self._is_in_full = False
        self.verdict = Pill()
        self.labels = Label(tone=Tone.WARNING, scale=SMALL, bold=True, wrap=True)
        caption = ElidedLabel("Owl’s evidence", Tone.MUTED, scale=SMALL, bold=True)
        self.more = Button("Show all", self._toggle, tip="Every test and file that Owl has named")
        self.text = ShortReading("Evidence")
        heading = row(self.verdict, caption, self.more)
        heading.setStretchFactor(caption, 1)
        self.setLayout(column(heading, self.text, self.labels, gap=6))
        self.hide()

    def show_job(self, job: JobView, detail: JobDetail | None) -> None:
        self._job, self._detail = job, detail
        findings = detail.findings if detail else ()
        can_say_more = any(map(has_more, findings))
        self._is_in_full &= can_say_more
        self.more.set_label("Show less" if self._is_in_full else "Show all")
        self.more.setVisible(can_say_more)
        if job.verdict:
            self.verdict.set(*VERDICTS[job.verdict].badge)
        self.labels.say(joined(*job.other_labels))
        self.text.show_passages(_in_full(detail) if detail and self._is_in_full else _short(job))
        self.setVisible(job.verdict is not None)

    def _toggle(self) -> None:
        self._is_in_full = not self._is_in_full
        if self._job:
            self.show_job(self._job, self._detail)


def _item(level: Level, text: str) -> Passage:
    return Passage(Style.ITEM, text, _TONES[level], MARKS[level])


def _short(job: JobView) -> Iterator[Passage]:
    return (_item(each.level, each.text) for each in job.evidence)


def _in_full(job: JobDetail) -> Iterator[Passage]:
    for level, claim, lines in in_full(job.findings, job.base):
        yield _item(level, claim)
        if lines:
            yield Passage(Style.OUTPUT, "\n".join(lines), Tone.MUTED, mark=" ")
