"""The card above a Job's tabs: how it stands, in the Agent's words and by Owl's evidence."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from owl_desktop.control.jobs import JobDetail, JobView
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.jobs import JobCause, JobState
from owl_desktop.core.reasons import ReasonCode
from owl_desktop.core.runs import Cause
from owl_desktop.core.text import counted
from owl_desktop.gui.job_status import status_of
from owl_desktop.gui.review.evidence import EvidenceView
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.labels import ElidedLabel
from owl_desktop.gui.widgets.layout import Card, Divider, row
from owl_desktop.gui.widgets.pills import Pill
from owl_desktop.gui.widgets.reading import Passage, ShortReading, Style
from owl_desktop.gui.wording import when


class SummaryCard(Card):
    def __init__(self, *buttons: QWidget) -> None:
        self.state = Pill()
        self.caption = ElidedLabel(tone=Tone.MUTED, scale=SMALL, bold=True)
        self.text = ShortReading("Summary")
        self.evidence = EvidenceView()
        self._divider = Divider()
        caption = row(self.state, self.caption, *buttons)
        caption.setStretchFactor(self.caption, 1)
        super().__init__(self.evidence, self._divider, caption, self.text)

    def show_job(self, job: JobView, detail: JobDetail | None, snapshot: Snapshot) -> None:
        in_review = job.state is JobState.REVIEW and not job.inspection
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
        self.evidence.show_job(job, detail)
        self._divider.setVisible(job.verdict is not None)


def _story(job: JobView, detail: JobDetail | None, status: str) -> Iterator[Passage]:
    last = detail.runs[-1] if detail and detail.runs else None
    summary = last.summary.strip() if last else ""
    if job.state is JobState.REVIEW and not job.inspection:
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
    has_own_status = (
        job.run or job.inspection or (job.reason and job.reason.code is not ReasonCode.MANUAL)
    )
    return (status, detail) if has_own_status else (detail or status,)
