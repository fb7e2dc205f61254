"""The buttons, menus and keys with which a Job is decided on."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QMouseEvent
from PySide6.QtWidgets import QMenu, QWidget

from owl_desktop.control.command import Command
from owl_desktop.control.conversations import OpenTalk
from owl_desktop.control.jobs import (
    FROZEN_RUN_HOLDS_SLOT,
    AcceptJob,
    DropJob,
    JobDetail,
    JobView,
    RestoreJob,
    StartJob,
    StopJob,
)
from owl_desktop.control.review import Destination, GetDestination, OpenJob
from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import Delivery, MergeStyle
from owl_desktop.core.text import counted, first_line, joined
from owl_desktop.gui import job_actions
from owl_desktop.gui.context import Context
from owl_desktop.gui.diff.model import Anchor
from owl_desktop.gui.landing import progress, reopening
from owl_desktop.gui.landing.progress_line import ProgressLine
from owl_desktop.gui.reading.offers import DECISIONS, MERGES, Choice, Offer, offer_for
from owl_desktop.gui.reading.questions import ExtendDialog, NoteDialog, send_label
from owl_desktop.gui.remedies import RemedyButton
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.buttons import Button, action
from owl_desktop.gui.widgets.dialogs import confirm
from owl_desktop.gui.widgets.feedback import Banner
from owl_desktop.gui.widgets.layout import row
from owl_desktop.gui.widgets.opening import open_place
from owl_desktop.gui.widgets.repeat_guard import RepeatGuard

_MOST_BUTTONS = 3
_GAP = 6
_SENDS = (Choice.ASK, Choice.RETRY)
_USUAL_DRAFTS = 88  # as wide as any count of two digits
_LONGEST_ERROR_CHARS = 600


class ActionBar(QWidget):
    """Whoever shows it places `error` and `busy` too."""

    decided = Signal(int)
    restored = Signal(int)
    sending = Signal()  # the comments are about to be sent

    def __init__(self, context: Context, place_in_code: Callable[[], Anchor | None]) -> None:
        super().__init__()
        self._context, self._place_in_code = context, place_in_code
        self._drafts = 0
        self._job: JobView | None = None
        self._offer = Offer()
        self._under_way: dict[int, str] = {}  # by Job id, what is being done
        self._guard = RepeatGuard(self, self._show_progress)
        self.choices = {choice: self._action(choice, act) for choice, act in self._deeds().items()}
        self.buttons = [_DecisionButton("", partial(self._press, n)) for n in range(_MOST_BUTTONS)]
        self.primary = _DecisionButton("", self._press_primary, kind="primary")
        self._alternatives = _menu_button("Other ways to accept", "chevron-down", quiet=False)
        self._decisions = (*self.buttons, self.primary, self._alternatives)
        self._more = _menu_button("More actions", "more", quiet=True)
        self._alternatives.setFixedWidth(self._alternatives.sizeHint().height())
        self._open_in = Button("Open in…")
        self._open_in.setMenu(QMenu(self._open_in))
        dismiss = Button("Dismiss", self._clear_error, kind="quiet", icon="close", icon_only=True)
        self._remedy = RemedyButton(context)
        self._remedy.clicked.connect(self._clear_error)
        self.error = Banner("", Tone.DANGER, "alert", self._remedy, dismiss)
        self.busy = ProgressLine(context)
        self.setLayout(row(self._open_in, *self._decisions, self._more, gap=_GAP))
        self._main = _everywhere(
            action(self, "", self._take_main_keys, "Ctrl+Return", "Ctrl+Enter")
        )
        self._lay_out(self._offer)
        self._clear_error()

    def show_job(self, job: JobView | None) -> None:
        before, self._job = self._job, job
        if job is None or before is None or (job.id, job.state) != (before.id, before.state):
            self._clear_error()
        offer = offer_for(job, job.delivery) if job else Offer()
        if offer != self._offer or before is None:
            self._offer = offer
            self._lay_out(offer)
        for style, choice in MERGES.items():
            self.choices[choice].setShortcut(
                choice.keys if job and job.merge_style is style else ""
            )
        self._show_progress()

    def hold_decisions(self) -> None:
        """For a moment, as the Job on show has just taken the place of one that was decided."""
        self._guard.begin()
        self._show_progress()

    def show_error(self, error: OwlError) -> None:
        self.error.set(error.message[:_LONGEST_ERROR_CHARS], Tone.DANGER, "alert")
        self._remedy.set_remedy(error.remedy)
        self.error.show()

    def count_comments(self, drafts: int) -> None:
        if drafts != self._drafts:
            self._drafts = drafts
            self._lay_out(self._offer)

    @property
    def _unsent(self) -> int:
        """The Job knows its saved comments before the diff is read, and the diff the unsaved."""
        return max(self._drafts, self._job.drafts if self._job else 0)

    def _deeds(self) -> dict[Choice, Callable[[JobView], object]]:
        context = self._context
        return {
            **{choice: partial(self._merge, style) for style, choice in MERGES.items()},
            Choice.MERGE_UNCHECKED: lambda job: self._merge(job.merge_style, job, check=False),
            Choice.PULL_REQUEST: partial(
                self._accept, Delivery.PULL_REQUEST, "Pushing the branch…"
            ),
            Choice.KEEP: partial(self._accept, Delivery.KEEP, "Accepting…"),
            Choice.ACCEPT: partial(self._accept, Delivery.KEEP, "Accepting…"),
            Choice.ASK: self._send_back,
            Choice.RETRY: partial(self._send_back, as_is=True),
            Choice.EXTEND: lambda job: ExtendDialog(self, context, job).open(),
            Choice.CHECK: lambda job: job_actions.check(context, job.id),
            Choice.REVIEW: lambda job: job_actions.review(context, job.id),
            Choice.START: lambda job: self._send(job.id, StartJob(job.id), "Starting…"),
            Choice.STOP: lambda job: self._send(job.id, StopJob(job.id), "Stopping…"),
            Choice.RETURN: lambda job: self._send(job.id, StopJob(job.id), "Returning…"),
            Choice.EDIT: lambda job: context.edit_job(job.id),
            Choice.DROP: self._drop,
            Choice.RESTORE: lambda job: self._restore(job.id),
            Choice.REOPEN: lambda job: reopening.offer_to_reopen(context, self.window(), job),
            Choice.FREE: lambda job: job_actions.offer_to_free(context, self.window(), job.id),
            Choice.ADD_AGAIN: lambda job: job_actions.add_again(context, job.id),
            Choice.OPEN_EDITOR: self._open_editor,
            Choice.OPEN_TERMINAL: lambda job: self._open(OpenJob(id=job.id, terminal=True)),
            Choice.OPEN_FOLDER: self._open_folder,
            Choice.TALK: lambda job: self._open(OpenTalk(job.id)),
            Choice.COPY_BRANCH: self._copy_branch,
        }

    def _action(self, choice: Choice, act: Callable[[JobView], object]) -> QAction:
        result = action(self, choice.label, lambda: self._job and act(self._job), choice.keys)
        result.setEnabled(False)
        return _everywhere(result)

    def _lay_out(self, offer: Offer) -> None:
        padded = (*offer.buttons, *[None] * (_MOST_BUTTONS - len(offer.buttons)), offer.primary)
        for button, choice in zip((*self.buttons, self.primary), padded, strict=True):
            button.setVisible(choice is not None)
            if choice:
                is_sending = self._drafts and choice in _SENDS
                label = send_label(self._drafts) if is_sending else choice.label
                button.set_label(label, f"{label} ({choice.keys})")
                # Room for its other label, or saving a comment would slide Drop under the pointer.
                button.keep_room_for(send_label(_USUAL_DRAFTS) if choice in _SENDS else "")
        is_asking = self._drafts and Choice.ASK in offer.choices
        self._main.setEnabled(offer.primary is not None)
        self._main.setText(send_label(self._drafts) if is_asking else self.primary.text())
        self._fill_menu(self._alternatives, offer.alternatives)
        self._fill_menu(self._more, offer.more)
        self._fill_menu(self._open_in, offer.openings)

    def _fill_menu(self, button: Button, choices: Iterable[Choice]) -> None:
        menu = button.menu()
        menu.clear()
        menu.addActions([self.choices[choice] for choice in choices])
        button.setVisible(bool(menu.actions()))

    def _show_progress(self) -> None:
        doing = self._progress_of(self._job.id) if self._job else None
        offered = set() if doing else self._offer.choices
        is_held = self._guard.isActive()
        for choice, each in self.choices.items():
            each.setEnabled(choice in offered and not (is_held and choice in DECISIONS))
        for button in self._decisions:
            button.setEnabled(not (doing or is_held))
        self.busy.show_progress(doing)

    def _progress_of(self, job_id: int) -> progress.Progress | None:
        text = self._under_way.get(job_id)
        checks = progress.of_landing(self._context.link.snapshot, [job_id])
        return checks or (progress.Progress(text) if text else None)

    def _press(self, number: int) -> None:
        self.choices[self._offer.buttons[number]].trigger()

    def _take_main_keys(self) -> None:
        """The same keys save a comment, so a second press must not merge past it."""
        asking = self.choices[Choice.ASK]
        (asking.trigger if self._unsent and asking.isEnabled() else self.primary.click)()

    def _press_primary(self) -> None:
        if self._offer.primary:
            self.choices[self._offer.primary].trigger()

    def _clear_error(self) -> None:
        self.error.hide()

    def _send(
        self,
        job_id: int,
        command: Command[JobDetail],
        doing: str,
        then: Callable[[JobDetail], object] | None = None,
    ) -> None:
        def answered(job: JobDetail) -> None:
            self._finish(job_id)
            if then:
                then(job)

        self._under_way[job_id] = doing
        self._context.decision_begun.emit()
        self._clear_error()
        self._show_progress()
        self._context.link.send(command, answered, partial(self._refused, job_id))

    def _finish(self, job_id: int) -> None:
        self._under_way.pop(job_id, None)
        self._show_progress()

    def _refused(self, job_id: int, error: OwlError) -> None:
        self._finish(job_id)
        if error.code == FROZEN_RUN_HOLDS_SLOT:
            send = partial(self._send, job_id, doing="Starting…")
            job_actions.offer_to_end_frozen(self, job_id, error, send)
        elif self._job and self._job.id == job_id and self.isVisible():
            self.show_error(error)
        else:
            self._context.link.refused.emit(error)

    def _send_back(self, job: JobView, *, as_is: bool = False) -> None:
        dialog = NoteDialog(self, self._context, job, as_is=as_is, drafts=self._unsent)
        dialog.accepted.connect(partial(self.decided.emit, job.id))
        self.sending.emit()
        dialog.open()

    def _open_editor(self, job: JobView) -> None:
        place = self._place_in_code()
        self._open(
            OpenJob(id=job.id, path=place.path, line=place.first) if place else OpenJob(id=job.id)
        )

    def _open_folder(self, job: JobView) -> None:
        def show(to: Destination) -> None:
            open_place(self._context, Path(to.worktree))

        self._context.link.send(GetDestination(id=job.id), show, self.show_error)

    def _open(self, command: OpenJob | OpenTalk) -> None:
        self._context.link.send(command, on_error=self.show_error)

    def _accept(self, delivery: Delivery, doing: str, job: JobView) -> None:
        self._accept_with(AcceptJob(job.id, delivery), doing)

    def _merge(self, style: MergeStyle, job: JobView, *, check: bool = True) -> None:
        self._accept_with(AcceptJob(job.id, Delivery.MERGE, style, check), "Merging…")

    def _accept_with(self, command: AcceptJob, doing: str) -> None:
        send = partial(self._send, command.id, command, doing, self._accepted)
        if self._unsent:
            text = f"You have {counted(self._unsent, 'comment')} that the Agent has not been sent."
            confirm(self, f"Accept #{command.id} as it is?", text, "Accept anyway", send)
        else:
            send()

    def _accepted(self, job: JobDetail) -> None:
        said = joined(f"#{job.id}: {first_line(job.detail)}", job_actions.fate(job))
        self._context.toast(said, reopening.undo_for(self._context, job))
        if job.url:
            open_place(self._context, job.url)
        self.decided.emit(job.id)

    def _drop(self, job: JobView) -> None:
        drop = partial(self._send, job.id, DropJob(job.id), "Dropping…", self._dropped)
        job_actions.ask_if_at_work(self._context, self, [job.id], drop)

    def _dropped(self, job: JobDetail) -> None:
        self._context.toast(
            joined(f"Dropped #{job.id} {job.title}", job_actions.fate(job)),
            partial(self._restore, job.id),
        )
        self.decided.emit(job.id)

    def _restore(self, job_id: int) -> None:
        self._send(job_id, RestoreJob(job_id), "Restoring…", lambda job: self.restored.emit(job.id))

    def _copy_branch(self, job: JobView) -> None:
        QGuiApplication.clipboard().setText(job.branch or "")
        self._context.toast(f"Copied {job.branch}")


class _DecisionButton(Button):
    def keep_room_for(self, label: str) -> None:
        text = self.text()
        self.setText(label)
        self.setMinimumWidth(self.sizeHint().width() if label else 0)
        self.setText(text)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click would decide on the Job that has taken the first one's place."""


def _everywhere(shortcut: QAction) -> QAction:
    """Its keys work wherever the focus is, and only once however long they are held."""
    shortcut.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
    shortcut.setAutoRepeat(False)
    return shortcut


def _menu_button(name: str, icon: str, *, quiet: bool) -> Button:
    button = Button(name, kind="quiet" if quiet else "secondary", icon=icon, icon_only=True)
    button.setMenu(QMenu(button))
    return button
