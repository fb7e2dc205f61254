"""Pause, Shifts and Focus."""

import click

from owl_desktop.cli.connection import acknowledge, answer, carry_out, client, send
from owl_desktop.cli.params.names import ACCOUNT, PROJECT
from owl_desktop.cli.params.options import DURATION, Group, examples, json_option
from owl_desktop.cli.terminal.hints import hint
from owl_desktop.cli.terminal.output import remark
from owl_desktop.cli.terminal.table import print_table, print_wrapped
from owl_desktop.cli.views.wording import shift_span
from owl_desktop.control.accounts import ListAccounts
from owl_desktop.control.app import Pause, Resume, StartShift, StopShift
from owl_desktop.control.projects import ClearFocus, SetFocus


@click.command(epilog=examples("owl pause"))
@json_option
def pause(as_json: bool) -> None:
    """Freeze every Run, and start nothing until you resume."""
    carry_out(Pause(), as_json)


@click.command(epilog=examples("owl resume"))
@json_option
def resume(as_json: bool) -> None:
    """Let Owl work again after a pause."""
    carry_out(Resume(), as_json)


@click.group(cls=Group, epilog=examples("owl shift start --for 2h", "owl shift stop"))
def shift() -> None:
    """Let Owl work for a while even though you are here."""


@shift.command(
    "start", epilog=examples("owl shift start", "owl shift start --for 3h -a work --until-empty")
)
@click.option("--for", "seconds", type=DURATION, default="1h", help="How long; 1h by default.")
@click.option("-a", "--account", type=ACCOUNT, help="Only on this Account.")
@click.option("--until-empty", is_flag=True, help="End sooner if its queue empties.")
@json_option
def start_shift(seconds: float, account: str | None, until_empty: bool, as_json: bool) -> None:
    """Start a Shift, or extend the one under way."""
    begun = send(StartShift(seconds=seconds, account=account, until_empty=until_empty))
    acknowledge(begun, as_json, f"{shift_span(begun)}.")
    if not client().app_is_running():
        remark(hint("The app is closed, so nothing starts until you open it", "app"))


@shift.command("stop", epilog=examples("owl shift stop"))
@click.option("-a", "--account", type=ACCOUNT, help="Only this Account's Shift.")
@json_option
def stop_shift(account: str | None, as_json: bool) -> None:
    """End the Shift. The Runs that it started finish."""
    carry_out(StopShift(account), as_json)


@click.command(epilog=examples("owl focus api", "owl focus", "owl focus --clear"))
@click.argument("project", type=PROJECT, required=False)
@click.option("--clear", is_flag=True, help="Take the Focus off PROJECT, or off every Project.")
@json_option
def focus(project: str | None, clear: bool, as_json: bool) -> None:
    """Have one Project's Jobs go first.

    Each Account may have one Focus. With no PROJECT, this shows them.
    """
    if clear:
        carry_out(ClearFocus(project), as_json)
    elif project is not None:
        carry_out(SetFocus(project), as_json)
    else:
        accounts = send(ListAccounts())
        answer({each.name: each.focus for each in accounts if each.focus}, as_json, _show_focus)


def _show_focus(projects: dict[str, str]) -> None:
    if not projects:
        print_wrapped(hint("No Project has the Focus. Give it with", "focus", "PROJECT"))
    print_table(["Account", "Focus"], projects.items())
