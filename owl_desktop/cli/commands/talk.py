"""`owl jobs talk`."""

import os
import signal
import subprocess
from contextlib import suppress

import click

from owl_desktop.cli.connection import send
from owl_desktop.cli.params.options import JOB_ID, examples
from owl_desktop.cli.terminal.hints import hint
from owl_desktop.cli.terminal.output import can_ask, remark
from owl_desktop.control.conversations import BeginTalk, EndTalk, FollowTalk, TalkView
from owl_desktop.control.jobs import ShowJob
from owl_desktop.core.actions import Action
from owl_desktop.core.errors import OwlError, describe_os_error
from owl_desktop.system.paths import Paths


@click.command(epilog=examples("owl jobs talk 7", "owl jobs talk 7 && owl jobs check 7"))
@click.argument("job_id", metavar="ID", type=JOB_ID)
@click.option("-y", "--yes", is_flag=True, help="Do not ask first, even if Owl has a warning.")
@click.option("--pause-on-error", is_flag=True, help="Keep an error on show until you press a key.")
def talk(job_id: int, yes: bool, pause_on_error: bool) -> None:
    """Carry a Job's conversation on by hand, in its worktree.

    The tool runs as it does by day, without Owl's instructions or its sandbox. The Job starts no
    Run until you leave the tool. “owl jobs check” then picks up what you changed.
    """
    try:
        _talk(job_id, yes)
    except OwlError as error:
        if pause_on_error:
            click.pause(f"{error}\n\nPress any key to close this window.", err=True)
        raise
    job = send(ShowJob(job_id))
    if Action.CHECK in job.actions:
        remark(hint("To pick up what you changed", "jobs", "check", job_id))
    else:
        remark(f"The next Run of #{job_id} carries on from here.")


def _talk(job_id: int, yes: bool) -> None:
    if not can_ask():
        raise OwlError("A talk needs a terminal, and this is not one.")
    pid = os.getpid()
    try:
        view = send(BeginTalk(job_id, pid))
        if not yes and view.warnings:
            _confirm(view)
        status = _run_tool(job_id, view)
    finally:
        with suppress(OwlError):  # Owl also notices by itself that the processes are gone
            send(EndTalk(job_id, pid))
    if status:
        raise OwlError(f"{view.account.driver} ended with status {status}.")


def _confirm(view: TalkView) -> None:
    for warning in view.warnings:
        remark(warning)
    if not click.confirm("Go on?", err=True):
        raise OwlError("Nothing was started.")


def _run_tool(job_id: int, view: TalkView) -> int:
    # Every command on Jobs would wait for these otherwise.
    from owl_desktop.runs.conversations.by_hand import command_for

    command, env = command_for(Paths.current(), view)
    try:
        tool = subprocess.Popen(command, cwd=view.folder, env=env)
    except OSError as error:
        raise OwlError(f"Owl cannot start the tool. {describe_os_error(error)}") from error
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the tool
    try:
        with suppress(OwlError):
            send(FollowTalk(job_id, os.getpid(), tool.pid))
        return tool.wait()
    finally:
        signal.signal(signal.SIGINT, usual)
