"""Carries out a `Remedy` in the window.

One that loosens a limit opens its form, so that no single click changes a value. Dialogs are
imported when they are wanted: they show these buttons themselves, and most are never opened.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QWidget

from owl_desktop.control.accounts import AccountView, ProbeAccount
from owl_desktop.control.app import Resume
from owl_desktop.control.jobs import EditJob, JobOptions, ShowJob
from owl_desktop.control.projects import ProjectView, TryProject
from owl_desktop.core.errors import OwlError, unknown_name
from owl_desktop.core.remedies import reopening_of
from owl_desktop.core.remedy import Remedy, RemedyCode
from owl_desktop.gui import job_actions
from owl_desktop.gui.context import Context, PageName
from owl_desktop.gui.landing import reopening
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.dialogs import confirm
from owl_desktop.gui.working import ShiftMenu

_Named = TypeVar("_Named", AccountView, ProjectView)


class RemedyButton(Button):
    """Hidden while it has no remedy, or one that means nothing in the window."""

    chosen = Signal()  # before the remedy is carried out, which may show a refusal of its own

    def __init__(self, context: Context, remedy: Remedy | None = None, *, keys: str = "") -> None:
        super().__init__("", self._carry_out, keys=keys)
        self._context = context
        self.remedy: Remedy | None = None
        self.set_remedy(remedy)

    def set_remedy(self, remedy: Remedy | None) -> None:
        self.remedy = remedy if is_offered(remedy) else None
        self.set_label(self.remedy.label if self.remedy else "")
        if self.parentWidget() or not self.remedy:  # with no parent, it would show as a window
            self.setVisible(self.remedy is not None)

    def _carry_out(self) -> None:
        if remedy := self.remedy:
            self.chosen.emit()
            carry_out(self._context, self, remedy)


def is_offered(remedy: Remedy | None) -> bool:
    return remedy is not None and _DEEDS[remedy.code] is not None


def carry_out(context: Context, source: QWidget, remedy: Remedy) -> None:
    """A dialog opens over the window that holds `source`, and a menu opens below a button."""
    if deed := _DEEDS[remedy.code]:
        try:
            deed(context, source, remedy)
        except OwlError as error:
            context.link.refused.emit(error)


def _named(kind: str, name: str | None, views: Iterable[_Named]) -> _Named:
    """It may have been renamed or removed since the remedy was made."""
    known = {view.name: view for view in views}
    if name not in known:
        raise unknown_name(kind, name or "", known)
    return known[name]


def _account(context: Context, remedy: Remedy) -> AccountView:
    return _named("Account", remedy.account, context.link.snapshot.accounts())


def _project(context: Context, remedy: Remedy) -> ProjectView:
    return _named("Project", remedy.project, context.link.snapshot.projects())


def _job_id(remedy: Remedy) -> int:
    assert remedy.job_id is not None
    return remedy.job_id


def _offer_shifts(context: Context, source: QWidget, remedy: Remedy) -> None:
    menu = ShiftMenu(context.link, source.window())
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    below = source.mapToGlobal(source.rect().bottomLeft())
    menu.popup(below if isinstance(source, Button) else QCursor.pos())


def _open_account_form(context: Context, source: QWidget, remedy: Remedy) -> None:
    from owl_desktop.gui.setup.account_dialog import AccountDialog

    account = _account(context, remedy) if remedy.account else None
    dialog = AccountDialog(
        source.window(), context, lambda saved: context.toast(f"Saved {saved.name}."), account
    )
    dialog.open()
    dialog.focus_field(remedy.field)


def _sign_in(context: Context, source: QWidget, remedy: Remedy) -> None:
    from owl_desktop.gui.setup.login_dialog import LoginDialog

    LoginDialog(source.window(), context, _account(context, remedy).name).open()


def _open_project_form(context: Context, source: QWidget, remedy: Remedy) -> None:
    from owl_desktop.gui.setup.project_dialog import ProjectDialog

    dialog = ProjectDialog(source.window(), context, _project(context, remedy))
    dialog.open()
    dialog.focus_field(remedy.field)


def _try_project(context: Context, source: QWidget, remedy: Remedy) -> None:
    from owl_desktop.gui.setup.trial_dialog import TrialDialog

    TrialDialog(source.window(), context, TryProject(_project(context, remedy).name)).open()


def _start(context: Context, source: QWidget, remedy: Remedy) -> None:
    """It asks before it ends a frozen Run."""
    job_actions.start(context, source.window(), _job_id(remedy))


def _ask_about_job(context: Context, source: QWidget, remedy: Remedy) -> None:
    from owl_desktop.gui.reading.questions import ExtendDialog, NoteDialog

    retry = partial(NoteDialog, as_is=True)
    dialog = ExtendDialog if remedy.code is RemedyCode.EXTEND_JOB else retry
    window = source.window()
    context.link.send(ShowJob(_job_id(remedy)), lambda job: dialog(window, context, job).open())


def _reopen(context: Context, source: QWidget, remedy: Remedy) -> None:
    ids, unmerge = reopening_of(remedy)
    reopening.reopen(context, ids, unmerge=unmerge)


def _detach(context: Context, source: QWidget, remedy: Remedy) -> None:
    job_id = _job_id(remedy)
    edit = EditJob(id=job_id, options=JobOptions(after=None))
    confirm(
        source.window(),
        f"Let #{job_id} stand alone?",
        "It will no longer build on another Job, or wait for one.",
        "Stand alone",
        lambda: context.link.send(edit, lambda _: context.toast(f"#{job_id} stands alone.")),
    )


_DEEDS: dict[RemedyCode, Callable[[Context, QWidget, Remedy], object] | None] = {
    RemedyCode.OPEN_APP: None,
    RemedyCode.QUIT_APP: None,
    RemedyCode.ASK: None,  # “Good night” shows the questions themselves
    RemedyCode.LIST_JOBS: None,
    RemedyCode.LIST_RULES: None,
    RemedyCode.RESUME: lambda context, _, remedy: context.link.send(Resume()),
    RemedyCode.START_SHIFT: _offer_shifts,
    RemedyCode.CHANGE_SETTING: lambda context, _, remedy: context.open_setting(remedy.field or ""),
    RemedyCode.ADD_ACCOUNT: _open_account_form,
    RemedyCode.EDIT_ACCOUNT: _open_account_form,
    RemedyCode.CHECK_ACCOUNT: lambda context, _, remedy: context.link.send(
        ProbeAccount(_account(context, remedy).name)
    ),
    RemedyCode.SIGN_IN: _sign_in,
    RemedyCode.ADD_PROJECT: lambda context, _, remedy: context.new_project(),
    RemedyCode.EDIT_PROJECT: _open_project_form,
    RemedyCode.TRY_PROJECT: _try_project,
    RemedyCode.REVIEW_JOBS: lambda context, _, remedy: context.go_to(PageName.REVIEW),
    RemedyCode.SHOW_JOB: lambda context, _, remedy: context.open_job(_job_id(remedy)),
    RemedyCode.START_JOB: _start,
    RemedyCode.STOP_JOB: lambda context, _, remedy: job_actions.stop(context, [_job_id(remedy)]),
    RemedyCode.CHECK_JOB: lambda context, _, remedy: job_actions.check(context, _job_id(remedy)),
    RemedyCode.END_FROZEN_RUN: _start,
    RemedyCode.EXTEND_JOB: _ask_about_job,
    RemedyCode.RETRY_JOB: _ask_about_job,
    RemedyCode.RESTORE_JOB: lambda context, _, remedy: job_actions.restore(
        context, [_job_id(remedy)]
    ),
    RemedyCode.REOPEN_JOBS: _reopen,
    RemedyCode.DETACH_JOB: _detach,
    RemedyCode.EDIT_JOB: lambda context, _, remedy: context.edit_job(_job_id(remedy)),
    RemedyCode.QUEUE_JOB: lambda context, _, remedy: context.link.send(
        EditJob(id=_job_id(remedy), options=JobOptions(manual=False))
    ),
}
