"""Projects, their trials, and what their repositories suggest."""

from collections.abc import Iterator, Sequence

from owl_desktop.cli.terminal.hints import hint, owl_command, remedy_hint
from owl_desktop.cli.terminal.output import Styled, bold, say
from owl_desktop.cli.terminal.table import (
    Column,
    Note,
    Row,
    print_fields,
    print_table,
    print_wrapped,
)
from owl_desktop.cli.views.job_view import show_step
from owl_desktop.cli.views.option_fields import listed, option_fields
from owl_desktop.control.projects import ProjectView, Suggestion, Trial
from owl_desktop.core.projects import PROJECT_OPTIONS


def show_projects(projects: Sequence[ProjectView]) -> None:
    if not projects:
        print_wrapped(hint("No Projects yet. Add one with", "project", "add", "PATH"))
    print_table(
        ["Project", "Account", "Base", "Checks", Column("Folder", elastic=True)],
        [row for project in projects for row in _rows(project)],
    )


def _rows(project: ProjectView) -> Iterator[Row]:
    name = f"{project.name} (Focus)" if project.focus else project.name
    yield bold(name), project.account, project.base, str(len(project.checks)), project.path
    if project.problem:
        yield Note(Styled(project.problem, "red"))
    if project.remedy:
        yield Note(remedy_hint(project.remedy))


def show_project(project: ProjectView) -> None:
    say(bold(project.name), " (the Focus)" if project.focus else "")
    print_fields(
        [
            ("Folder", project.path),
            ("Base", project.base),
            *option_fields(PROJECT_OPTIONS, project),
            ("Problem", Styled(project.problem, "red") if project.problem else None),
            project.remedy,
        ],
        indent=2,
    )


def show_trial(trial: Trial) -> None:
    for step in trial.steps:
        show_step(step)
    if not trial.steps:
        say("A fresh worktree can be made. The Project has no setup and no checks to run in it.")
    elif trial.passed:
        say("Everything passed in a fresh worktree.")
    if trial.about_tests:
        print_wrapped(trial.about_tests)
    if trial.sandboxed:
        say(trial.about_sandbox)


def show_suggestion(suggestion: Suggestion) -> None:
    options = _as_options(setup=suggestion.setup, check=suggestion.checks, copy=suggestion.copy)
    if not options:
        say(f"Nothing in {suggestion.path} suggests a setup or a check.")
        return
    print_fields(
        [
            ("Base", suggestion.base),
            ("Starts in", suggestion.folder or None),
            *listed("Setup", suggestion.setup),
            *listed("Checks", suggestion.checks),
            *listed("Copied files", suggestion.copy),
        ]
    )
    say("\nAdd it so with:\n  ", _command("add", suggestion.path, *_in(suggestion), *options))


def mention_suggestion(project: ProjectView, suggestion: Suggestion) -> None:
    """For a Project that was added from a package within it, or with no checks."""
    moves = () if project.folder else _in(suggestion)
    if moves:
        say("\nIts Agents, setup and checks start at the top of the repository. To change that:")
        say("  ", _command("set", project.name, *moves))
    if not project.checks:
        _mention_checks(project, suggestion, moves)


def _mention_checks(project: ProjectView, suggestion: Suggestion, moves: Sequence[str]) -> None:
    """What the user did set is left as it is."""
    say()
    print_wrapped("It has no checks, so nothing will test an Agent's work before you see it.")
    options = _as_options(
        setup=() if project.setup else suggestion.setup,
        check=suggestion.checks,
        copy=() if project.copy else suggestion.copy,
    )
    options = [*moves, *options]
    if suggestion.checks:
        say("Its files suggest:\n  ", _command("set", project.name, *options))
    else:
        say("Add one with:\n  ", _command("set", project.name, *options, "--check", "COMMAND"))


def _in(suggestion: Suggestion) -> tuple[str, ...]:
    return ("--in", suggestion.folder) if suggestion.folder else ()


def _as_options(**lists: Sequence[str]) -> list[str]:
    return [word for name, items in lists.items() for item in items for word in (f"--{name}", item)]


def _command(*words: str) -> Styled:
    return Styled(owl_command("project", *words), "cyan")
