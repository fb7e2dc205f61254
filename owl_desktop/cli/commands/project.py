"""`owl project`."""

import os
from typing import Any

import click

from owl_desktop.cli.connection import answer, carry_out, client, send
from owl_desktop.cli.params.inputs import FILE, absolute, absolute_as_text, absolute_unless_blank
from owl_desktop.cli.params.names import PROJECT
from owl_desktop.cli.params.options import (
    Group,
    Parsed,
    edits,
    examples,
    given,
    json_option,
    together,
)
from owl_desktop.cli.params.table_flags import flags, removal_flags
from owl_desktop.cli.params.variables import with_variables
from owl_desktop.cli.terminal.output import progress
from owl_desktop.cli.views.kit_view import show_kit
from owl_desktop.cli.views.project_view import (
    mention_suggestion,
    show_project,
    show_projects,
    show_suggestion,
    show_trial,
)
from owl_desktop.control.accounts import ListAccounts
from owl_desktop.control.kit import ListKit
from owl_desktop.control.projects import (
    AddProject,
    EditProject,
    GetDiskUse,
    ListProjects,
    ProjectOptions,
    ProjectView,
    RemoveProject,
    ShowProject,
    StopTrial,
    Suggestion,
    SuggestProject,
    TryProject,
)
from owl_desktop.core import remedies
from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import PROJECT_OPTIONS
from owl_desktop.system.encoding import path_as_text

_name_argument = click.argument("project_name", metavar="NAME", type=PROJECT)
_project_options = together(
    click.option("--name", metavar="NAME", help="By default, the folder's name."),
    click.option("--base", metavar="BRANCH", help="The branch that Jobs build on."),
    flags(PROJECT_OPTIONS),
)


@click.group(
    cls=Group, epilog=examples("owl project add ~/code/api --check 'make test'", "owl project list")
)
def project() -> None:
    """Set up the repositories that Jobs work in."""


@project.command(
    epilog=examples(
        "owl project add . --account work --check 'make test'",
        "owl project add ~/code/web --setup 'npm ci' --copy .env --check 'npm test'",
        "owl project add ~/code/mono --in apps/web --check 'pnpm test'",
    )
)
@click.argument("path", type=FILE)
@_project_options
@json_option
def add(path: str, as_json: bool, **options: Any) -> None:
    """Add the git repository at PATH as a Project.

    --account may be left out while there is only one. Checks run the Agent's code outside its
    sandbox.
    """
    values = with_variables(given(options))
    if "account" not in values:
        values["account"] = _only_account()
    added = send(AddProject(ProjectOptions(path=absolute_as_text(path), **values)))
    answer(added, as_json, show_project)
    is_below_top = path_as_text(os.path.realpath(absolute(path))) != added.path
    if not as_json and (is_below_top or not added.checks):
        mention_suggestion(added, _suggestion_for(added, absolute_as_text(path)))


def _suggestion_for(added: ProjectView, path: str) -> Suggestion:
    try:
        return send(SuggestProject(path, added.folder or None))
    except OwlError:  # its folder is only on its own base, and suggestions are from the main one
        return Suggestion(name="", path=path, base=added.base, setup=(), checks=(), copy=())


def _only_account() -> str:
    names = [account.name for account in send(ListAccounts())]
    if not names:
        raise OwlError("A Project needs an Account.", remedy=remedies.ADD_ACCOUNT)
    if len(names) > 1:
        raise click.UsageError(f"Choose an Account with --account: {', '.join(names)}.")
    return names[0]


@project.command("list", epilog=examples("owl project list"))
@json_option
def list_(as_json: bool) -> None:
    """List the Projects."""
    answer(send(ListProjects()), as_json, show_projects)


@project.command(epilog=examples("owl project show api"))
@_name_argument
@json_option
def show(project_name: str, as_json: bool) -> None:
    """Print a Project's settings."""
    answer(send(ShowProject(project_name)), as_json, show_project)


@project.command(epilog=examples("owl project disk api"))
@_name_argument
@json_option
def disk(project_name: str, as_json: bool) -> None:
    """Measure the disk that Owl uses for a Project."""
    answer(send(GetDiskUse(project_name)), as_json, lambda use: click.echo(use.describe()))


@project.command(epilog=examples("owl project skills api"))
@_name_argument
@json_option
def skills(project_name: str, as_json: bool) -> None:
    """List the skills, commands, notes and MCP servers that its Agents get."""
    answer(send(ListKit(project_name)), as_json, show_kit)


@project.command(epilog=examples("owl project suggest ~/code/api"))
@click.argument("path", type=FILE, default=".")
@click.option("--in", "folder", metavar="FOLDER", help="By default, the package that PATH is in.")
@json_option
def suggest(path: str, folder: str | None, as_json: bool) -> None:
    """Suggest setup commands, checks and files to copy, from what a repository holds."""
    answer(send(SuggestProject(absolute_as_text(path), folder)), as_json, show_suggestion)


@project.command("try", epilog=examples("owl project try api"))
@_name_argument
@json_option
def try_(project_name: str, as_json: bool) -> None:
    """Run the setup and the checks in a fresh worktree, with no Agent."""
    ticket = os.urandom(16).hex()
    try:
        with progress(f"Running the setup and the checks of {project_name}"):
            trial = send(TryProject(name=project_name, ticket=ticket))
    except KeyboardInterrupt:
        if client().app_is_running():  # or else they ran here, and have ended
            send(StopTrial(ticket))
        raise
    answer(trial, as_json, show_trial)
    if not trial.passed:
        failed = ", ".join(f"“{step.command}”" for step in trial.steps if not step.passed)
        raise OwlError(f"{failed} failed in a fresh worktree, and would fail for a Job too.")


@project.command(
    "set",
    epilog=examples(
        "owl project set api --check 'make lint' --check 'make test'",
        "owl project set api --clear setup --sandbox",
        "owl project set api --path ~/work/api",
    ),
)
@_name_argument
@click.option(
    "--path", type=Parsed("PATH", absolute_unless_blank), help="Where the repository is now."
)
@_project_options
@removal_flags(PROJECT_OPTIONS)
@json_option
def set_(project_name: str, as_json: bool, **options: Any) -> None:
    """Change a Project.

    An option that can be repeated replaces its whole list, except --env, which keeps the others.
    An empty value for one is refused: --clear empties a list.
    """
    changes = with_variables(edits(options), lambda: send(ShowProject(project_name)).env)
    answer(send(EditProject(project_name, ProjectOptions(**changes))), as_json, show_project)


@project.command(epilog=examples("owl project remove api"))
@_name_argument
@json_option
def remove(project_name: str, as_json: bool) -> None:
    """Forget a Project that has no unfinished Jobs. Its repository is not touched."""
    carry_out(RemoveProject(project_name), as_json)
