"""The way back: Undo for a merge, and returning an accepted Job to review."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QWidget

from owl_desktop.control.jobs import JobDetail, JobView, ReopenJobs, RetryJob
from owl_desktop.core.jobs import JobCause
from owl_desktop.core.text import name_jobs
from owl_desktop.gui.context import Context
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.dialogs import Dialog, confirm
from owl_desktop.gui.widgets.labels import Label, literal
from owl_desktop.gui.widgets.reading import Passage, Reading, Style


def reopen(context: Context, ids: Sequence[int], *, unmerge: bool = False) -> None:
    def reopened(jobs: tuple[JobDetail, ...]) -> None:
        bases = ", ".join(dict.fromkeys(job.base for job in jobs))
        details = " ".join(dict.fromkeys(job.detail for job in jobs))
        if unmerge:
            details = f"The merge is undone, and {bases} is as it was before."
        context.toast(f"Reopened {name_jobs(ids)}. {details}")

    context.link.send(ReopenJobs(tuple(ids), unmerge), reopened)


def undo_for(context: Context, job: JobView) -> Callable[[], None] | None:
    """For a Job that was just accepted, if that made a merge."""
    return partial(reopen, context, [job.id], unmerge=True) if job.unmerge_with else None


def offer_to_reopen(context: Context, parent: QWidget, job: JobView) -> None:
    """Asks only if there is a choice."""
    if job.unmerge_with:
        _ask_about_merge(context, parent, job)
    elif job.cause is JobCause.PULL_REQUEST:
        _ask_about_comments(context, parent, job)
    else:
        reopen(context, [job.id])


def _ask_about_merge(context: Context, parent: QWidget, job: JobView) -> None:
    others = name_jobs(job.unmerge_with[1:])
    company = f", and that of {others} on top" if others else ""
    unmerge = QCheckBox(literal(f"Also take its merge off {job.base}{company}"))

    def send() -> None:
        ids = job.unmerge_with if unmerge.isChecked() else [job.id]
        reopen(context, ids, unmerge=unmerge.isChecked())

    text = (
        f"It returns to review. Its merge can be taken off while that is the tip of {job.base} "
        "and has not been pushed."
    )
    confirm(parent, f"Reopen #{job.id}?", text, "Reopen", send).body.addWidget(unmerge)


def _ask_about_comments(context: Context, parent: QWidget, job: JobView) -> None:
    from_pr = QCheckBox("Bring its review comments and failed checks")
    from_pr.setChecked(True)

    def send() -> None:
        if from_pr.isChecked():
            context.toast(f"Reading the pull request of #{job.id}…")
            command = ReopenJobs((job.id,), from_pr=True)
            context.link.send(command, lambda jobs: _show_comments(context, parent, jobs[0]))
        else:
            reopen(context, [job.id])

    text = "It returns to review. Accepting it again updates the same pull request."
    confirm(parent, f"Reopen #{job.id}?", text, "Reopen", send).body.addWidget(from_pr)


def _show_comments(context: Context, parent: QWidget, job: JobDetail) -> None:
    """They are strangers' words, so the user reads them before any Agent does."""
    context.toast(f"Reopened #{job.id}. {job.detail}")
    if not job.new_notes:
        return
    dialog = Dialog(parent, f"From the pull request of #{job.id}", width=600)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    comments = Reading("Comments", framed=True)
    comments.show_passages(Passage(Style.PROSE, note) for note in job.new_notes)
    dialog.body.addWidget(Label("The Job's next Run gets these as notes.", wrap=True))
    dialog.body.addWidget(comments)
    dialog.cancel.set_label("Later")
    send = Button("Send to the Agent", dialog.accept, kind="primary")  # no stray Enter presses it
    dialog.footer.addWidget(send)
    queued = partial(context.toast, f"#{job.id} is queued again.")
    dialog.accepted.connect(lambda: context.link.send(RetryJob(job.id), lambda _: queued()))
    dialog.open()
