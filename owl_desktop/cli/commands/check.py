"""`owl jobs check`."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import click

from owl_desktop.cli.commands.start import with_own_app
from owl_desktop.cli.connection import answer, client, send
from owl_desktop.cli.params.options import JOB_ID, examples, json_option
from owl_desktop.cli.terminal.hints import remedy_hint
from owl_desktop.cli.terminal.output import progress, remark
from owl_desktop.cli.views.job_view import show_checked
from owl_desktop.cli.views.wording import named
from owl_desktop.control.jobs import AwaitInspection, CheckJob, JobDetail, ShowJob, StopJob
from owl_desktop.control.review import ReviewJob
from owl_desktop.core.errors import OwlError
from owl_desktop.core.runs import Outcome
from owl_desktop.core.text import first_line


@click.command(epilog=examples("owl jobs check 7", "owl jobs check 7 && owl jobs accept 7 --merge"))
@click.argument("job_id", metavar="ID", type=JOB_ID)
@json_option
def check(job_id: int, as_json: bool) -> None:
    """Commit your edits in a Job's worktree, and run its checks again.

    No Agent works, and no TTL is spent. A Job that now passes goes to review, and one that now
    fails is blocked. Exits 0 unless the checks fail or do not get to their end.
    """
    inspect_now(CheckJob(job_id), "check", as_json, show_checked)


def inspect_now(
    command: CheckJob | ReviewJob, noun: str, as_json: bool, show: Callable[[JobDetail], None]
) -> None:
    """Asks for an Inspection, and waits for its end."""
    began, job_id = None, command.id
    if not client().app_is_running():
        began = with_own_app(f"#{job_id}", lambda: send(command), partial(_await, noun))
    if began:
        # Read afresh, since a signal ends the app without waiting for its answers.
        job = send(ShowJob(job_id))
    else:
        began, job = _inspect_in_app(command, noun)
    inspection = next(each for each in job.inspections if each.id == began.inspections[-1].id)
    answer(job, as_json, show)
    if inspection.outcome is not Outcome.SUCCEEDED:
        how = "failed" if inspection.outcome is Outcome.FAILED else "was interrupted"
        raise OwlError(f"The {noun} of #{job.id} {how}. {first_line(inspection.detail)}")


def _inspect_in_app(command: CheckJob | ReviewJob, noun: str) -> tuple[JobDetail, JobDetail]:
    """The Job as its Inspection began, and as it ended."""
    began = send(command)
    try:
        return began, _await(noun, began)
    except KeyboardInterrupt:
        with suppress(OwlError), progress(f"Stopping the {noun} of #{began.id}"):
            if send(ShowJob(began.id)).inspections[-1].id == began.inspections[-1].id:
                send(StopJob(began.id))
        raise


def _await(noun: str, job: JobDetail) -> JobDetail:
    inspection = job.inspections[-1]
    if reason := inspection.reason:
        remark(f"The {noun} of #{job.id} starts when it can. {reason.text}.")
        if reason.remedy:
            remark(remedy_hint(reason.remedy))
    with progress(f"{noun.capitalize()}ing {named(job)}"):
        return send(AwaitInspection(job.id, inspection.id))
