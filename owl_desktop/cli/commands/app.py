"""`owl` by itself, `owl app` and `owl quit`."""

from contextlib import suppress
from typing import Literal

import click

from owl_desktop.cli.connection import acknowledge, client, send
from owl_desktop.cli.params.options import at_most_one, examples, json_option
from owl_desktop.cli.terminal.output import can_ask, progress, remark
from owl_desktop.cli.views.wording import named
from owl_desktop.control.app import GetStatus, Quit, ShowWindow
from owl_desktop.control.command import Done
from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_PARALLEL
from owl_desktop.system.paths import Paths


def open_window() -> None:
    if not client().app_is_running():
        from owl_desktop.app import ALREADY_RUNNING

        try:
            _run("shown")
        except OwlError as error:
            if error.code != ALREADY_RUNNING:
                raise
    send(ShowWindow())


def _run(window: Literal["shown", "hidden", "none"]) -> None:
    from owl_desktop.app import has_display, run_app

    if window != "none" and not has_display():
        raise OwlError(
            "There is no display for Owl's window. Run “owl app --headless” to work without one, "
            "“owl demo” to see a sample night, or “owl --help” for the commands."
        )
    raise click.exceptions.Exit(run_app(Paths.current(), window=window))


@click.command(epilog=examples("owl app --hidden", "owl app --headless"))
@click.option("--hidden", is_flag=True, help="Show only the tray icon.")
@click.option("--headless", is_flag=True, help="Use no display at all.")
def app(hidden: bool, headless: bool) -> None:
    """Run the app in the foreground, until it is told to quit."""
    at_most_one(hidden=hidden, headless=headless)
    _run("none" if headless else "hidden" if hidden else "shown")


@click.command("quit", epilog=examples("owl quit"))
@click.option("-y", "--yes", is_flag=True, help="Do not ask, even if a Run is in flight.")
@json_option
def quit_(yes: bool, as_json: bool) -> None:
    """End the app, and return once it has exited. No work is lost."""
    owl = client()
    if not owl.app_is_running():
        raise OwlError("Owl is not running.")
    if _mention_runs() and can_ask() and not yes and not click.confirm("Quit?", err=True):
        raise OwlError("Owl is still running.")
    with progress("Waiting for Owl to quit"):
        owl.wait_for_exit(owl.send(Quit()))
    done = Done("Owl has quit.")
    acknowledge(done, as_json, done.message)


def _mention_runs() -> bool:
    """Whether any Run is in flight."""
    running = []
    with suppress(OwlError):  # an app of another version answers nothing but Quit
        running = [job for job in send(GetStatus(limit=MAX_PARALLEL)).jobs if job.run]
    for job in running:
        last = " It is the Job's last, so the Job will be exhausted." if job.ttl == 1 else ""
        remark(f"Quitting interrupts the Run of {named(job)}.{last}")
    return bool(running)
