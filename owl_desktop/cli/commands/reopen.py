"""`owl jobs reopen`."""

import click

from owl_desktop.cli.connection import answer, send
from owl_desktop.cli.params.options import JOB_ID, examples, json_option
from owl_desktop.cli.terminal.hints import hint
from owl_desktop.cli.terminal.output import say
from owl_desktop.cli.terminal.table import print_wrapped
from owl_desktop.cli.views.job_view import quote
from owl_desktop.cli.views.wording import named
from owl_desktop.control.jobs import JobDetail, ReopenJobs


@click.command(
    epilog=examples(
        "owl jobs reopen 7", "owl jobs reopen 7 8 9 --unmerge", "owl jobs reopen 7 --from-pr"
    )
)
@click.argument("ids", metavar="ID...", type=JOB_ID, nargs=-1, required=True)
@click.option("--unmerge", is_flag=True, help="Also take Owl's merge off the base.")
@click.option(
    "--from-pr", is_flag=True, help="Queue its pull request's comments and failed checks as notes."
)
@json_option
def reopen(ids: tuple[int, ...], unmerge: bool, from_pr: bool, as_json: bool) -> None:
    """Return accepted Jobs to review.

    A merge can be taken off while it is the base's unpushed tip. The old tip is kept in a ref.
    With --json, one ID gives a Job, and several give a list.
    """
    jobs = send(ReopenJobs(ids, unmerge, from_pr))
    if len(ids) == 1:
        answer(jobs[0], as_json, _show)
    else:
        answer(jobs, as_json, _show_all)


def _show(job: JobDetail) -> None:
    print_wrapped(f"Reopened {named(job)}. {job.detail}")
    if job.url:
        say(job.url)
    for note in job.new_notes:
        say()
        quote(note, 2)
    if job.new_notes:
        say()
        print_wrapped(hint("Hand them to the Agent with", "jobs", "retry", job.id))


def _show_all(jobs: tuple[JobDetail, ...]) -> None:
    for job in jobs:
        _show(job)
