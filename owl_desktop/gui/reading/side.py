"""The column beside the diff: how the Job stands, the evidence, the summary and the files."""

from PySide6.QtCore import QEvent, QObject, QSize
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from owl_desktop.control.jobs import JobDetail, JobView
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.jobs import JobState
from owl_desktop.core.reasons import ReasonCode
from owl_desktop.core.text import counted, joined
from owl_desktop.gui.context import Context
from owl_desktop.gui.diff.view import DiffView
from owl_desktop.gui.job_status import VERDICTS, remedy_beside_actions, status_of
from owl_desktop.gui.reading.evidence import EvidenceList
from owl_desktop.gui.reading.files import FileList
from owl_desktop.gui.reading.sections import heading, inset, section
from owl_desktop.gui.reading.stuck import STUCK
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.theme import SMALL, Tone, scaled
from owl_desktop.gui.widgets.disclosure import Disclosure
from owl_desktop.gui.widgets.labels import ElidedLabel, Label
from owl_desktop.gui.widgets.layout import STRETCH, Divider, column, holder, row, scrolling
from owl_desktop.gui.widgets.markdown import MarkdownView
from owl_desktop.gui.widgets.pills import Pill
from owl_desktop.gui.wording import when

_WIDTH = 280
_LONGEST_PROMPT_CHARS = 600
_LONGEST_SUMMARY_CHARS = 8000  # more would stall the window, and the transcript has it all
_SHARE_ABOVE_FILES = 0.68


class SidePanel(QFrame):
    def __init__(self, context: Context, view: DiffView, comments: QWidget) -> None:
        super().__init__()
        self._view = view
        self.state, self.verdict = Pill(), Pill()
        self.caption = ElidedLabel(tone=Tone.MUTED, scale=SMALL)
        self.status = Label(wrap=True, selectable=True)
        self.remedy = RemedyButton(context)
        self.evidence = EvidenceList()
        self.labels = Label(tone=Tone.WARNING, scale=SMALL, bold=True, wrap=True)
        self.summary = MarkdownView("Summary", _LONGEST_SUMMARY_CHARS)
        self.summary.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.files = FileList(view)
        self.progress = Label(tone=Tone.MUTED, scale=SMALL)
        self._lay_out(comments)
        view.diff.modelReset.connect(self._count_files)
        self._count_files()

    def _lay_out(self, comments: QWidget) -> None:
        standing = row(self.state, self.caption)
        standing.setStretchFactor(self.caption, 1)
        self._state = section(inset(standing), inset(self.status), inset(self.remedy, STRETCH))
        self._evidence = section(
            inset(heading("Evidence"), STRETCH, self.verdict), self.evidence, inset(self.labels)
        )
        fold = Disclosure("The Agent’s summary")
        fold.toggled.connect(self.summary.setVisible)
        self._summary = section(fold, inset(self.summary))
        fold.set_open(True)
        self._prompt = Label(wrap=True, selectable=True)
        self._task = section(inset(heading("What you asked for")), inset(self._prompt))
        self._story = holder(
            column(self._state, self._evidence, comments, self._summary, self._task, STRETCH, gap=0)
        )
        self._story.installEventFilter(self)
        self._above = scrolling(self._story)
        files = column(inset(heading("Files"), STRETCH, self.progress), self.files, gap=6)
        files.setContentsMargins(8, 12, 8, 8)
        self._rule = Divider()
        self._files = holder(column(self._rule, files, gap=0))
        whole = column(self._above, self._files, gap=0)
        whole.setStretchFactor(self._files, 1)
        self.setLayout(whole)
        self.setFixedWidth(scaled(_WIDTH))

    def show_job(self, job: JobView | None, detail: JobDetail | None, snapshot: Snapshot) -> None:
        last = next((run for run in (detail.runs[::-1] if detail else ()) if not run.undone), None)
        in_review = job is not None and job.state is JobState.REVIEW
        in_review = in_review and not (job and (job.inspection or job.talking))
        summary = last.summary.strip() if last else ""
        self._state.setVisible(job is not None and not in_review)
        self._evidence.setVisible(job is not None and job.verdict is not None)
        self._summary.setVisible(bool(summary or (last and in_review)))
        self.summary.show_markdown(summary or "The Agent left no summary.")
        prompt = detail.prompt.strip() if detail and detail.state in STUCK else ""
        self._task.setVisible(bool(prompt))
        self._prompt.setText(
            prompt[:_LONGEST_PROMPT_CHARS] + "…" * (len(prompt) > _LONGEST_PROMPT_CHARS)
        )
        if job is None:
            return
        status = status_of(job, snapshot)
        self.state.set(*status.badge)
        self.status.say(_standing(job, status.text))
        if job.state in (JobState.DONE, JobState.CANCELLED):
            self.caption.setText(when(job.changed_at, snapshot))
        else:
            self.caption.setText(f"{job.ttl:,} of {counted(job.ttl_granted, 'Run')} left")
        self.remedy.set_remedy(remedy_beside_actions(job))
        if job.verdict:
            self.verdict.set(*VERDICTS[job.verdict].badge)
        self.evidence.show_evidence(job.evidence, detail.findings if detail else ())
        self.labels.say(joined(*job.other_labels))

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize:
            self._share_height()
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.LayoutRequest:
            self._share_height()
        return False

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def _share_height(self) -> None:
        """The files begin where the text ends, but keep their share of the column."""
        wanted = max(0, self._story.heightForWidth(self.width()))
        for_files = self.files.sizeHintForRow(0) * (len(self._view.diff.files) + 2)
        for_files = max(for_files, self._files.minimumSizeHint().height())
        most = max(round(self.height() * _SHARE_ABOVE_FILES), self.height() - for_files)
        self._rule.setVisible(wanted > most)
        self._above.setFixedHeight(min(wanted, most) if self._view.diff.files else self.height())

    def _count_files(self) -> None:
        diff = self._view.diff
        self.progress.setText(f"{len(diff.read):,} of {len(diff.files):,} read")
        self._files.setVisible(bool(diff.files))
        self._share_height()


def _standing(job: JobView, status: str) -> str:
    """A status that is only the first line of the detail gives way to all of it."""
    if job.talking and not job.inspection:
        return status
    if job.state in STUCK and not job.inspection:
        return ""  # the panel above the tabs tells it
    detail = job.detail.strip()
    has_own_status = (
        job.run or job.inspection or (job.reason and job.reason.code is not ReasonCode.MANUAL)
    )
    return f"{status}\n{detail}".strip() if has_own_status else detail or status
