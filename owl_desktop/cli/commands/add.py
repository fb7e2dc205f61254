"""`owl add`."""

from typing import Any

import click
from msgspec.structs import replace

from owl_desktop.cli.connection import answer, send
from owl_desktop.cli.params.handover import handover_from, handover_options
from owl_desktop.cli.params.inputs import read_prompt
from owl_desktop.cli.params.job_options import PromptCommand, job_options
from owl_desktop.cli.params.names import project_option, project_or_here
from owl_desktop.cli.params.options import examples, given, json_option
from owl_desktop.cli.terminal.output import dim, remark
from owl_desktop.cli.terminal.table import print_remedy, print_wrapped
from owl_desktop.cli.views.unseen_files import warn_of_unseen_files
from owl_desktop.cli.views.wording import named, place
from owl_desktop.control.jobs import AddJob, JobDetail, JobOptions


@click.command(
    cls=PromptCommand,
    epilog=examples(
        "owl add 'Fix the flaky login test'",
        "owl add --file plan.md --project api --plan --ttl 20",
        "owl add 'Document the new endpoint' --after 7",
        "owl add '/fix-issue 123' --attach screenshot.png",
        "owl add 'Carry on' --conversation last --with-changes",
        "git log -1 --format=%B | owl add - --manual",
    ),
)
@project_option
@job_options
@handover_options
@json_option
def add(
    prompt: str | None, file: str | None, project: str | None, as_json: bool, **options: Any
) -> None:
    """Queue a Job.

    PROMPT says what the Agent should do; - reads it from standard input. The TTL, the retries and
    the timeout default to the settings of the same names.
    """
    text = read_prompt(prompt, file)
    if text is None:
        raise click.UsageError("Give a PROMPT, or - for standard input, or --file.")
    attach = options.pop("attach")
    handover = handover_from(options.pop("conversation"), options.pop("with_changes"))
    command = AddJob(
        prompt=text, attach=attach, options=JobOptions(**given(options)), **project_or_here(project)
    )
    answer(job := send(replace(command, handover=handover)), as_json, _show)
    warn_of_unseen_files(job)


def _show(job: JobDetail) -> None:
    known = "Nothing was added, since a Job has that key already. " if job.existed else ""
    print_wrapped(f"{known}Job {named(job)}, is {place(job)} for {job.project}.")
    if job.handover and not job.existed:
        print_wrapped(f"It builds on {job.base}, and has a copy of {job.handover.text}.")
    if job.reason:
        print_wrapped(dim(job.reason.text))
        print_remedy(job.reason.remedy)
    if job.warning:
        remark(job.warning)
