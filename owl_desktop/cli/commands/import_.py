"""`owl import`."""

import click

from owl_desktop.cli.connection import answer, send
from owl_desktop.cli.params.inputs import FILE, read_source
from owl_desktop.cli.params.names import project_option, project_or_here
from owl_desktop.cli.params.options import examples, json_option
from owl_desktop.cli.terminal.output import Styled, dim, progress, remark
from owl_desktop.cli.terminal.table import Column, print_table, print_wrapped
from owl_desktop.control.jobs import ImportJobs, ImportView
from owl_desktop.core.limits import MAX_IMPORT_BYTES
from owl_desktop.core.task_list import read_task_list
from owl_desktop.core.text import counted

_MOST_REMARKS = 10


@click.command(
    "import",
    epilog=examples(
        "owl import TODO.md --dry-run",
        "gh issue list --label easy --json number,title,body,url | owl import - --project api",
    ),
)
@click.argument("file", type=FILE)
@project_option
@click.option("--manual", is_flag=True, help="Put the Jobs in the Backlog.")
@click.option("--dry-run", is_flag=True, help="Show what would be added, and add nothing.")
@json_option
def import_(file: str, project: str | None, manual: bool, dry_run: bool, as_json: bool) -> None:
    """Queue a Job for each open task in a list, a plan or a tracker's export.

    FILE is Markdown, plain text, Org, CSV, YAML, TOML or JSON, such as that of “gh issue list”; -
    is standard input. It adds all or nothing, and nothing twice.
    """
    data, name = read_source(file, MAX_IMPORT_BYTES)
    with progress(f"Reading {name}"):
        found = read_task_list(data, name)
    for sentence in found.remarks(_MOST_REMARKS):
        remark(dim(sentence))
    where = project_or_here(project)
    with progress(f"Importing {counted(len(found.tasks), 'task')}"):
        result = send(ImportJobs(tasks=found.tasks, manual=manual, dry_run=dry_run, **where))
    answer(result, as_json, _show)


def _show(result: ImportView) -> None:
    new, known = Styled("new", "green"), dim("exists")
    print_table(
        [Column(), Column(right=True), Column(elastic=True)],
        [(new if j.new else known, f"#{j.id}" if j.id else "", j.title) for j in result.jobs],
    )
    added = sum(job.new for job in result.jobs)
    old = len(result.jobs) - added
    verb = "Would add" if result.dry_run else "Added"
    rest = f"; {old:,} had been added before" if old else ""
    print_wrapped(f"{verb} {counted(added, 'Job')} to {result.project}{rest}.")
