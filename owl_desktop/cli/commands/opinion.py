"""`owl jobs review` and `owl jobs finding`."""

import click

from owl_desktop.cli.commands.check import inspect_now
from owl_desktop.cli.connection import acknowledge, send
from owl_desktop.cli.params.options import JOB_ID, at_most_one, count, examples, json_option
from owl_desktop.cli.terminal.hints import hint
from owl_desktop.cli.views.job_view import show_reviewed
from owl_desktop.cli.views.wording import place
from owl_desktop.control.review import DismissFinding, ReviewJob, SendFinding

_job_argument = click.argument("job_id", metavar="ID", type=JOB_ID)


@click.command("review", epilog=examples("owl jobs review 7", "owl jobs review 7 --json"))
@_job_argument
@json_option
def ask_reviewer(job_id: int, as_json: bool) -> None:
    """Ask the Project's reviewer for a second opinion on a Job now.

    It spends the reviewer's Account, and no TTL. Serious findings queue the Job for its one Run
    to mend them. Exits 0 if the reviewer answers, whatever it finds.
    """
    inspect_now(ReviewJob(job_id), "review", as_json, show_reviewed)


@click.command(epilog=examples("owl jobs finding 7 2 --send", "owl jobs finding 7 3 --dismiss"))
@_job_argument
@click.argument("number", metavar="N", type=count(1, 10**12))
@click.option("--send", "sends", is_flag=True, help="Make it a draft comment, for the Agent.")
@click.option("--dismiss", is_flag=True, help="Set it aside, so that it is no caution.")
@click.option("--restore", is_flag=True, help="Bring back one that you dismissed.")
@json_option
def finding(
    job_id: int, number: int, sends: bool, dismiss: bool, restore: bool, as_json: bool
) -> None:
    """Send one of a reviewer's findings to the Agent, or dismiss it.

    “owl jobs show” lists them, with their numbers.
    """
    at_most_one(send=sends, dismiss=dismiss, restore=restore)
    if sends:
        said = f"Finding {number} is a draft comment. Send the drafts with"
        acknowledge(send(SendFinding(job_id, number)), as_json, hint(said, "jobs", "retry", job_id))
    elif dismiss or restore:
        job = send(DismissFinding(job_id, number, dismiss))
        verb = "Dismissed" if dismiss else "Restored"
        acknowledge(job, as_json, f"{verb} finding {number}. #{job.id} is {place(job)}.")
    else:
        raise click.UsageError("Say what to do with it: --send, --dismiss or --restore.")
