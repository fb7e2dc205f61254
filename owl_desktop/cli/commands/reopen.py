"""`owl jobs reopen`."""

import click

from owl_desktop.cli.connection import answer, send
from owl_desktop.cli.params.options import JOB_ID, examples, json_option
from owl_desktop.cli.terminal.table import print_wrapped
from owl_desktop.cli.views.wording import named
from owl_desktop.control.jobs import JobDetail, ReopenJobs


@click.command(epilog=examples("owl jobs reopen 7", "owl jobs reopen 7 8 9 --unmerge"))
@click.argument("ids", metavar="ID...", type=JOB_ID, nargs=-1, required=True)
@click.option("--unmerge", is_flag=True, help="Also take Owl's merge off the base.")
@json_option
def reopen(ids: tuple[int, ...], unmerge: bool, as_json: bool) -> None:
    """Return accepted Jobs to review.

    A merge can be taken off while it is the base's unpushed tip. The old tip is kept in a ref.
    With --json, one ID gives a Job, and several give a list.
    """
    jobs = send(ReopenJobs(ids, unmerge))
    if len(ids) == 1:
        answer(jobs[0], as_json, _show)
    else:
        answer(jobs, as_json, _show_all)


def _show(job: JobDetail) -> None:
    print_wrapped(f"Reopened {named(job)}. {job.detail}")


def _show_all(jobs: tuple[JobDetail, ...]) -> None:
    for job in jobs:
        _show(job)
