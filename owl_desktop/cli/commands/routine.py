"""`owl routine`."""

from collections.abc import Sequence

import click

from owl_desktop.cli.connection import answer, carry_out, send
from owl_desktop.cli.params.names import project_filter, project_option, project_or_here
from owl_desktop.cli.params.options import Group, Parsed, examples, json_option
from owl_desktop.cli.terminal.output import bold, say
from owl_desktop.cli.terminal.table import print_fields
from owl_desktop.control.automation import AddRoutine, ListRoutines, RemoveRoutine, RoutineView
from owl_desktop.core.text import first_line

_EXAMPLE = "owl routine add deps -p api --cron '0 2 * * mon' --prompt 'Update the dependencies'"


@click.group(cls=Group, epilog=examples(_EXAMPLE, "owl routine list"))
def routine() -> None:
    """Queue a Job on a schedule."""


@routine.command(epilog=examples(_EXAMPLE))
@click.argument("name")
@project_option
@click.option("--cron", metavar="EXPR", required=True, help="Five fields, in local time.")
@click.option("--prompt", metavar="PROMPT", required=True, help="What each Job should do.")
@json_option
def add(name: str, project: str | None, cron: str, prompt: str, as_json: bool) -> None:
    """Add a routine. It adds no Job while its last one is unfinished."""
    added = send(AddRoutine(name=name, cron=cron, prompt=prompt, **project_or_here(project)))
    answer(added, as_json, _show)


def _show(routine: RoutineView) -> None:
    say(bold(routine.name))
    times = (f"{moment:%a} {moment.day} {moment:%b %H:%M}" for moment in routine.next)
    print_fields(
        [
            ("Project", routine.project),
            ("When", f"{routine.words} ({routine.cron})"),
            ("Next", ", ".join(times)),
            ("Prompt", first_line(routine.prompt)),
            ("Last Job", f"#{routine.last_job}" if routine.last_job else None),
        ],
        indent=2,
    )


@routine.command("list", epilog=examples("owl routine list"))
@project_filter
@json_option
def list_(project: str | None, as_json: bool) -> None:
    """List the routines, each with its next three times."""
    answer(send(ListRoutines(project)), as_json, _show_list)


def _show_list(routines: Sequence[RoutineView]) -> None:
    if not routines:
        say("There are no routines.")
    for each in routines:
        _show(each)


@routine.command(epilog=examples("owl routine remove deps"))
@click.argument("name", type=Parsed("NAME", suggest=lambda: [r.name for r in send(ListRoutines())]))
@json_option
def remove(name: str, as_json: bool) -> None:
    """Remove a routine. The Jobs that it added stay."""
    carry_out(RemoveRoutine(name), as_json)
