"""Parameters that name an Account or a Project, which the shell can complete."""

import os
from typing import Any

import click

from owl_desktop.cli.connection import send
from owl_desktop.cli.params.options import Parsed
from owl_desktop.system.encoding import path_as_text


def _accounts() -> list[str]:
    from owl_desktop.control.accounts import ListAccounts

    return [account.name for account in send(ListAccounts())]


def _projects() -> list[str]:
    from owl_desktop.control.projects import ListProjects

    return [project.name for project in send(ListProjects())]


ACCOUNT = Parsed("ACCOUNT", suggest=_accounts)
PROJECT = Parsed("PROJECT", suggest=_projects)

project_option = click.option(
    "-p", "--project", type=PROJECT, help="Implied inside a Project's folder."
)
project_filter = click.option("-p", "--project", type=PROJECT, help="Only this Project's.")


def project_or_here(project: str | None) -> dict[str, Any]:
    """The arguments that say which Project a command is for."""
    try:
        if project is not None:
            return {"project": project}
        return {"cwd": path_as_text(os.getcwd())}  # noqa: PTH109
    except FileNotFoundError:  # the folder was deleted under the shell
        return {}
