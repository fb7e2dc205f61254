"""`owl jobs check`."""

from contextlib import suppress

import click

from owl_desktop.cli.commands.start import with_own_app
from owl_desktop.cli.connection import answer, client, send
from owl_desktop.cli.params.options import JOB_ID, examples, json_option
from owl_desktop.cli.terminal.hints import remedy_hint
from owl_desktop.cli.terminal.output import progress, remark
from owl_desktop.cli.views.job_view import show_checked
from owl_desktop.cli.views.wording import named
from owl_desktop.control.jobs import AwaitInspection, CheckJob, JobDetail, ShowJob, StopJob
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
    began = None
    if not client().app_is_running():
        began = with_own_app(f"#{job_id}", lambda: send(CheckJob(job_id)), _await)
    if began:
        # Read afresh, since a signal ends the app without waiting for its answers.
        job = send(ShowJob(job_id))
    else:
        began, job = _check_in_app(job_id)
    inspection = next(each for each in job.inspections if each.id == began.inspections[-1].id)
    answer(job, as_json, show_checked)
    if inspection.outcome is not Outcome.SUCCEEDED:
        how = "failed" if inspection.outcome is Outcome.FAILED else "was interrupted"
        raise OwlError(f"The check of #{job.id} {how}. {first_line(inspection.detail)}")


def _check_in_app(job_id: int) -> tuple[JobDetail, JobDetail]:
    """The Job as its Inspection began, and as it ended."""
    began = send(CheckJob(job_id))
    try:
        return began, _await(began)
    except KeyboardInterrupt:
        with suppress(OwlError), progress(f"Stopping the check of #{job_id}"):
            if send(ShowJob(job_id)).inspections[-1].id == began.inspections[-1].id:
                send(StopJob(job_id))
        raise


def _await(job: JobDetail) -> JobDetail:
    inspection = job.inspections[-1]
    if reason := inspection.reason:
        remark(f"The check of #{job.id} starts when it can. {reason.text}.")
        if reason.remedy:
            remark(remedy_hint(reason.remedy))
    with progress(f"Checking {named(job)}"):
        return send(AwaitInspection(job.id, inspection.id))
