"""The card above a Job's tabs: how it stands, in the Agent's words and by Owl's evidence."""

import math
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from owl_desktop.control.jobs import JobDetail, JobView
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.jobs import JobCause, JobState
from owl_desktop.core.labels import Level
from owl_desktop.core.reasons import ReasonCode
from owl_desktop.core.runs import Cause
from owl_desktop.core.text import counted
from owl_desktop.gui.job_status import status_of
from owl_desktop.gui.review import wording
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.labels import ElidedLabel, tooltip
from owl_desktop.gui.widgets.layout import Card, row
from owl_desktop.gui.widgets.pills import Badge, Pill, paint_pill, pill_size
from owl_desktop.gui.widgets.reading import Passage, Reading, Style
from owl_desktop.gui.wording import when

_PILL_GAP = 6
_LABEL_TONES = {Level.NOTE: Tone.MUTED, Level.CAUTION: Tone.WARNING}


class SummaryCard(Card):
    def __init__(self, *buttons: QWidget) -> None:
        self.state = Pill()
        self.caption = ElidedLabel(tone=Tone.MUTED, scale=SMALL, bold=True)
        self.text = Reading("Summary")
        self.pills = _PillRows()
        caption = row(self.state, self.caption, *buttons)
        caption.setStretchFactor(self.caption, 1)
        super().__init__(caption, self.text, self.pills)
        self._most_text_height = 0
        self.text.document().documentLayout().documentSizeChanged.connect(self._fit_text)

    def show_job(self, job: JobView, detail: JobDetail | None, snapshot: Snapshot) -> None:
        in_review = job.state is JobState.REVIEW
        status = status_of(job, snapshot)
        self.state.set(*status.badge)
        self.state.setVisible(not in_review)
        if in_review:
            self.caption.setText("The Agent’s summary")
        elif job.state in (JobState.DONE, JobState.CANCELLED):
            self.caption.setText(when(job.changed_at, snapshot))
        else:
            self.caption.setText(f"{job.ttl:,} of {counted(job.ttl_granted, 'Run')} left")
        self.text.show_passages(_story(job, detail, status.text))
        checks = wording.check_badges(wording.latest_checks(detail)) if detail else []
        labels = [Badge(label.text, _LABEL_TONES[label.level]) for label in job.coded_labels]
        self.pills.show_badges(checks + labels)

    def limit_text_height(self, pixels: int) -> None:
        self._most_text_height = pixels
        self._fit_text()

    def _fit_text(self) -> None:
        wanted = math.ceil(self.text.document().size().height()) + 2 * self.text.frameWidth()
        self.text.setFixedHeight(min(wanted, self._most_text_height))


def _story(job: JobView, detail: JobDetail | None, status: str) -> Iterator[Passage]:
    last = detail.runs[-1] if detail and detail.runs else None
    summary = last.summary.strip() if last else ""
    if job.state is JobState.REVIEW:
        if summary:
            yield Passage(Style.PROSE, summary)
        elif last:
            yield Passage(Style.PROSE, "The Agent left no summary.", Tone.MUTED)
        return
    lead, *rest = _status_and_detail(job, status)
    yield Passage(Style.PROSE, lead)
    # The question of a Run that ended by asking it is the Job's detail already.
    is_told = last and last.cause is Cause.ASKED and job.cause is JobCause.RUN_ENDED
    question = last.question.strip() if last and not is_told else ""
    for text in dict.fromkeys(filter(None, (*rest, question, summary))):
        yield Passage(Style.PROSE, text, Tone.MUTED)


def _status_and_detail(job: JobView, status: str) -> tuple[str, ...]:
    """A status that is only the first line of the detail gives way to all of it."""
    detail = job.detail.strip()
    has_own_status = job.run or (job.reason and job.reason.code is not ReasonCode.MANUAL)
    return (status, detail) if has_own_status else (detail or status,)


class _PillRows(QWidget):
    """Pills that wrap like words."""

    def __init__(self) -> None:
        super().__init__()
        self.badges: Sequence[Badge] = ()
        self._sizes: list[QSize] = []
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_badges(self, badges: Sequence[Badge]) -> None:
        self.setVisible(bool(badges))
        if badges != self.badges:
            self.badges, self._sizes = badges, [pill_size(badge.text) for badge in badges]
            words = ", ".join(badge.text for badge in badges)
            self.setAccessibleName(words)
            self.setToolTip(tooltip(f"From Owl’s own evidence, not the Agent’s word: {words}."))
            self.updateGeometry()
            self.update()

    def sizeHint(self) -> QSize:
        return self._sizes[0] if self._sizes else QSize()

    def heightForWidth(self, width: int) -> int:
        return max((box.bottom() + 1 for box in self._boxes(width)), default=0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for box, badge in zip(self._boxes(self.width()), self.badges, strict=True):
                paint_pill(painter, box, badge)

    def _boxes(self, width: int) -> Iterator[QRect]:
        left = top = 0
        for size in self._sizes:
            if left and left + size.width() > width:
                left, top = 0, top + size.height() + _PILL_GAP
            yield QRect(left, top, min(size.width(), width), size.height())
            left += size.width() + _PILL_GAP
