"""The Jobs that are not ready, each with its cause and its next step."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from owl_desktop.control.jobs import JobDetail, JobView, ShowJob
from owl_desktop.core.actions import Action
from owl_desktop.core.evidence.findings import Code
from owl_desktop.core.evidence.verdict import Level, first_to_read, gist_of
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.landing.lapsing import ANY_CLASH
from owl_desktop.core.text import as_sentence, joined
from owl_desktop.gui import job_actions
from owl_desktop.gui.context import Context
from owl_desktop.gui.job_status import VERDICTS, inspection_status
from owl_desktop.gui.morning.ready import size_of
from owl_desktop.gui.needs_you import endings
from owl_desktop.gui.needs_you.reply import ReplyBox
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button, action
from owl_desktop.gui.widgets.labels import ElidedLabel, Glyph, Label
from owl_desktop.gui.widgets.layout import STRETCH, Card, column, row
from owl_desktop.gui.widgets.markdown import MarkdownView

_BATCH = 6  # cards that are shown, and that the button adds
_MOST_DOUBTS = 3
_DOUBTS = (Level.BAD, Level.CAUTION)
_MENDED_BY_CHECK = {Code.BRANCH_MOVED, Code.NOT_CHECKED, Code.NOT_PROVED}


class CloserCard(Card):
    def __init__(self, context: Context, job_id: int) -> None:
        super().__init__()
        self._context, self.job_id = context, job_id
        self._asked_for: object = None
        self._doubt: Code | None = None  # the evidence at which reading begins
        self.reply: ReplyBox | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._glyph = Glyph("warning")
        self.title = ElidedLabel(bold=True)
        self.facts = Label(tone=Tone.MUTED, scale=SMALL)
        self.cause = Label(wrap=True)
        self.read = Button("Read it", lambda: context.open_job(job_id, focus=self._doubt))
        self.drop = Button("Drop", partial(job_actions.drop, context, [job_id]), tip="Drop (Del)")
        tip = "Its Agent is told what it clashes with (Ctrl+R)"
        self.retry = Button("Retry", self._retry, tip=tip)
        self.check = Button("Check again", partial(job_actions.check, context, job_id))
        self.help = Button("See why", partial(context.open_job, job_id))
        for button, keys in ((self.drop, "Del"), (self.retry, "Ctrl+R")):
            action(self, button.text(), partial(_press, button), keys, repeats=False)
        words = column(row(self.title, self.facts, STRETCH), self.cause, gap=5)
        buttons = row(self.retry, self.check, self.help, self.read, self.drop, gap=6)
        line = row(self._glyph, words, buttons)
        line.setAlignment(self._glyph, Qt.AlignmentFlag.AlignTop)
        line.setStretchFactor(words, 1)
        self.body.addLayout(line)
        self.body.setContentsMargins(14, 12, 18, 12)

    def show_job(self, record: Job) -> None:
        job = self._context.link.snapshot.job(record)
        is_stuck = job.state is not JobState.REVIEW
        self._doubt = None if is_stuck else first_to_read(job.evidence)
        self.title.setText(job.title)
        self.facts.setText(joined(f"#{job.id}", job.project, size_of(job)))
        codes = {each.code for each in job.evidence if not (is_stuck or job.inspection)}
        self.retry.setVisible(bool(codes & ANY_CLASH))
        self.check.setVisible(bool(codes & _MENDED_BY_CHECK) and Action.CHECK in job.actions)
        self.help.setVisible(is_stuck and self.reply is None)
        self.read.setVisible(not is_stuck or (job.has_changes and self.reply is not None))
        if not is_stuck:
            self._show_cause(*_cause_in_review(job))
        elif (trouble := endings.trouble_key(record)) != self._asked_for:
            self._asked_for = trouble  # only its Runs say whether it is a question
            self._context.link.send(ShowJob(job.id), self._show_trouble)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or not self.hasFocus():
            super().keyPressEvent(event)
        elif self.reply:
            self.reply.setFocus()
        else:
            (self.help if self.help.isVisible() else self.read).click()

    def _retry(self) -> None:
        if self._context.retries.admit():
            job_actions.retry(self._context, self.job_id)

    def _show_cause(self, icon: str, tone: Tone, text: str) -> None:
        self._glyph.set_icon(icon, tone)
        self.cause.say(text)
        self.setAccessibleName(f"{self.title.text()}. {text}")

    @Slot(object)
    def _show_trouble(self, job: JobDetail) -> None:
        if not (question := endings.question_of(job)):
            self._show_cause("alert", Tone.WARNING, endings.in_a_sentence(job))
            return
        self._show_cause("message", Tone.ACCENT, "Its Agent has a question.")
        self.cause.set_tone(Tone.MUTED)
        self.help.hide()
        self.read.setVisible(job.has_changes)
        if self.reply is None:
            self.question = MarkdownView("Question")
            self.reply = ReplyBox(self._context, rows=2, offers_start=True)
            below = column(self.question, self.reply, gap=8)
            below.setContentsMargins(self._glyph.width() + 8, 0, 0, 0)
            self.body.addLayout(below)
            self.setTabOrder(self.drop, self.question)
            self.setTabOrder(self.question, self.reply.text)
            self.setTabOrder(self.reply.text, self.reply.now)
            self.setTabOrder(self.reply.now, self.reply.send)
        self.question.show_markdown(question)
        self.reply.show_job(job)


def _press(button: Button) -> None:
    if button.isVisible():
        button.click()


def _cause_in_review(job: JobView) -> tuple[str, Tone, str]:
    """Every doubt is named, or a conflict would hide a weakened test behind it."""
    if job.inspection and not job.inspection.account:
        return "clock", Tone.ACCENT, as_sentence(inspection_status(job.inspection).text)
    if job.verdict is None:
        return "info", Tone.MUTED, "Owl has no evidence on it."
    badge, icon = VERDICTS[job.verdict]
    doubts = [each for each in job.evidence if each.level in _DOUBTS] or job.evidence[:1]
    lines = [as_sentence(each.text) for each in doubts[:_MOST_DOUBTS]]
    if rest := gist_of(doubts[_MOST_DOUBTS:]):
        lines.append(f"Also: {', '.join(rest)}.")
    return icon, badge.tone, "\n".join(lines)


class CloserList(QWidget):
    """Has cards only for the first few Jobs, and a button for more."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._limit = _BATCH
        self._jobs: Sequence[Job] = ()
        self.cards: dict[tuple[int, float], CloserCard] = {}  # by Job, and when it got its state
        self._cards = column(gap=8)
        self.more = Button("", self._show_more)
        self.setLayout(column(self._cards, self.more, gap=6))

    @property
    def is_complete(self) -> bool:
        return len(self.cards) == min(len(self._jobs), self._limit)

    def show_jobs(self, jobs: Sequence[Job], *, most_new: int) -> None:
        """Builds at most `most_new` cards, since building all at once could stall the window."""
        self._jobs, old, self.cards = jobs, self.cards, {}
        for job in jobs[: self._limit]:
            key, place = (job.id, job.changed_at), len(self.cards)
            if key not in old:
                if not most_new:
                    continue
                most_new -= 1
            self.cards[key] = card = old.pop(key, None) or CloserCard(self._context, job.id)
            if self._cards.indexOf(card) != place:
                self._cards.insertWidget(place, card)
            card.show_job(job)
            card.show()
        for card in old.values():
            self._cards.removeWidget(card)
            card.hide()
            card.deleteLater()
        rest = len(jobs) - self._limit
        self.more.set_label(f"Show {min(rest, _BATCH)} more{f' of {rest:,}' * (rest > _BATCH)}")
        self.more.setVisible(rest > 0)
        self.setVisible(bool(jobs))

    def _show_more(self) -> None:
        shown, self._limit = len(self.cards), self._limit + _BATCH
        self.show_jobs(self._jobs, most_new=_BATCH)
        list(self.cards.values())[shown].setFocus()
