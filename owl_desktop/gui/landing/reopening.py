"""The way back: Undo for a merge, and returning an accepted Job to review."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from owl_desktop.control.jobs import JobDetail, JobView, ReopenJobs
from owl_desktop.core.jobs import JobCause
from owl_desktop.core.text import name_jobs
from owl_desktop.gui.context import Context
from owl_desktop.gui.widgets.dialogs import confirm
from owl_desktop.gui.widgets.labels import literal


def reopen(
    context: Context, ids: Sequence[int], *, unmerge: bool = False, from_pr: bool = False
) -> None:
    def reopened(jobs: tuple[JobDetail, ...]) -> None:
        details = " ".join(dict.fromkeys(job.detail for job in jobs))
        context.toast(f"Reopened {name_jobs(ids)}. {details}")

    context.link.send(ReopenJobs(tuple(ids), unmerge, from_pr), reopened)


def undo_for(context: Context, job: JobView) -> Callable[[], None] | None:
    """For a Job that was just accepted, if that made a merge."""
    return partial(reopen, context, [job.id], unmerge=True) if job.unmerge_with else None


def offer_to_reopen(context: Context, parent: QWidget, job: JobView) -> None:
    """Asks only if there is a merge that could be taken off too, or a pull request to read."""
    if job.cause is JobCause.PULL_REQUEST:
        _offer_to_read(context, parent, job)
        return
    if not job.unmerge_with:
        reopen(context, [job.id])
        return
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


def _offer_to_read(context: Context, parent: QWidget, job: JobView) -> None:
    from_pr = QCheckBox("Queue its pull request's comments and failed checks as notes")

    def send() -> None:
        reopen(context, [job.id], from_pr=from_pr.isChecked())

    text = "It returns to review. Its notes are under Prompt, and the Agent gets them on a retry."
    confirm(parent, f"Reopen #{job.id}?", text, "Reopen", send).body.addWidget(from_pr)
