"""Whatever the CLI can change, the window can, and the reverse; and each sees the other's change.

One story is told twice: by commands while the window looks on, and by the window's own controls.
After each step the window must show the change unasked, and the CLI must report the same world.
"""

import json
import re
import shlex
from collections.abc import Callable
from typing import NamedTuple

from msgspec import UNSET
from msgspec.structs import asdict

from owl_desktop.control.accounts import AccountOptions
from owl_desktop.control.command import Command, Query
from owl_desktop.control.jobs import JobOptions
from owl_desktop.control.projects import ProjectOptions
from owl_desktop.core.accounts import ACCOUNT_OPTIONS
from owl_desktop.core.projects import PROJECT_OPTIONS
from owl_desktop.core.review.records import WORKTREE
from owl_desktop.service.client import Client
from tests.support.cli import Cli
from tests.support.forms import answer, fill, see, see_no
from tests.support.gui import Gui
from tests.support.programs import use_bare_path
from tests.support.reading import diff_of
from tests.support.reading import go_to as go_to_row
from tests.support.repositories import make_repository

AGENT = "sed -n 1p | sh"  # runs the first line of its prompt
WORK = "echo new > new.txt"
TWINS = {
    "MoveJobs": "ReorderJob",  # a drag names the Job to move before, not a position
    "ReopenJob": "ReopenJobs",
}
NEEDS_A_KEYRING = {("AccountOptions", "secret"), ("AccountOptions", "sign_in")}
# setup/test_options.py sets each of these both ways, so the story need not.
IN_A_TABLE = {
    *(("AccountOptions", option.key) for option in ACCOUNT_OPTIONS),
    *(("ProjectOptions", option.key) for option in PROJECT_OPTIONS),
}


class Step(NamedTuple):
    place: str | int  # a page, or a Job's detail
    command: str
    by_hand: Callable
    shows: str = ""
    hides: str = ""


def keys(*pressed, then=None):
    """With `then`, the keys open a dialog, which gets those values."""

    def act(gui):
        gui.press(*pressed)
        if then is not None:
            answer(
                gui,
                {k: v.format(home=gui.home) if isinstance(v, str) else v for k, v in then.items()},
            )

    return act


def click(button, then=None):
    return lambda gui: (gui.click(button), keys(then=then)(gui))


def new_job(**texts):
    def act(gui):
        gui.press("Ctrl+N")
        gui.dialog().fill(texts)
        answer(gui)

    return act


def import_tasks(gui):
    gui.context.import_jobs(gui.home / "tasks.md")
    gui.dialog()
    gui.click("Add 1 Job")


def move_last_up(gui):
    gui.window.shown.table.setFocus()
    gui.press("End", "Alt+Up")


def free_worktree(gui):
    gui.click("Remove worktree")
    gui.click("Remove", gui.dialog())


def check_again(gui):
    gui.press("Ctrl+Shift+R")
    see(gui, "#1: 1 check passed")


def land(gui):
    gui.click("Merge 1 Job")
    see(gui, "Merged #1")


def rehearse(gui):
    gui.click("Rehearse the merge")
    see(gui, "Rehearsed 1 Job")


def reopen_unmerged(gui):
    click("Reopen", {"Also take its merge off main": True})(gui)
    see(gui, "Reopened #1")


def comment(gui):
    screen = gui.window.shown
    diff_of(gui, screen)
    gui.wait_until(lambda: screen.changes.source.reading.after != WORKTREE, "the commit's diff")
    gui.press("Alt+1")
    go_to_row(screen.changes.view, "+new")
    gui.press("C")
    gui.type("Why")
    gui.press("Ctrl+Return")


def edit_comment(gui):
    gui.click("Edit")
    gui.type("?")
    gui.press("Ctrl+Return")


def on_finding(button):
    def act(gui):
        gui.click("Too new")
        gui.click(button, gui.find("Reviewer, minor: Too new"))

    return act


def remove_critic(gui):
    gui.window.shown.table.setFocus()
    gui.press("End")
    click("Remove", {})(gui)


def set_grace(gui):
    gui.find("Keep frozen for").setFocus()
    fill(gui, {"Keep frozen for": "7m"})
    gui.press("Return")


HOARDS = "/usr/bin/truncate -s 101M big"
CRITIC = (
    r"printf '\173%s\175\n' "  # the story's texts cannot hold braces
    """'"owl":"finding","severity":"minor","path":"new.txt","line":1,"text":"Too new"'"""
)
ACCOUNT = {"Name": "local", "Coding tool": "Any command", "Command": AGENT, "Variables": "A=1"}
CEILINGS = {"Five hours": "60", "The week": "50%", "Money a day": "$5", "Price": "2"}
PROJECT = {"Folder": "{home}/api", "Checks": "true", "Setup": "echo", "Copied files": ".env"}
PROJECT_OPTIONS = {
    "Name": "shop",
    "Base branch": "main",
    "Usual way to accept": "Open pull request",
    "Runs at once": 2,
    "Variables": "B=2",
    "Keep Agents in their tool’s sandbox": False,
    "Hosts": "example.com",
    "Folders": "/opt",
    "Commands": "make",
}
JOB_OPTIONS = {
    "title": "Later",
    "ttl": "3",
    "retries": "1",
    "backoff": "fixed",
    "retry_delay": "5s",
    "timeout": "1h",
    "model": "m",
    "effort": "low",
    "base": "main",
    "key": "k",
}
STORY = [
    Step(
        "Accounts",
        f"account add local --driver command --command '{AGENT}' --env A=1",
        keys("Ctrl+Shift+N", then=ACCOUNT),
        "local\nAny command",
    ),
    Step(
        "Accounts",
        "account set local --five-hour 60 --weekly 50% --daily-usd 5 --usd-per-million-tokens 2 "
        "--max-parallel 2",
        keys("Ctrl+E", then=CEILINGS | {"Runs at once": 2}),
        "ceiling 60%",
    ),
    Step(
        "Accounts",
        "shift start --for 2h --account local",
        keys("Ctrl+G", then={"Work for": "2h"}),
        "Shift to",
    ),
    Step("Accounts", "shift stop", keys("Ctrl+G"), "No Shift"),
    Step(
        "Projects",
        "project add {home}/api --check true --setup echo --copy .env",
        keys("Ctrl+Shift+N", then=PROJECT),
        "local · main",
    ),
    Step(
        "Projects",
        "project set api --name shop --base main --delivery pr --max-parallel 2 --env B=2 "
        "--no-sandbox --allow-host example.com --allow-write /opt --allow make",
        keys("Ctrl+E", then=PROJECT_OPTIONS),
        "example.com",
    ),
    Step("Projects", "focus shop", click("Focus"), "shop · Focus"),
    Step("Projects", "focus shop --clear", click("Clear Focus"), hides="shop · Focus"),
    Step(
        "Projects Alt+2",
        "routine add deps --project shop --cron '0 3 1 1 *' --prompt Update",
        click("Add routine", {"Name": "deps", "Schedule": "0 3 1 1 *", "Prompt": "Update"}),
        "deps\nUpdate",
    ),
    Step("Projects Alt+2", "routine remove deps", click("Remove routine", {}), "No routines"),
    Step(
        "Projects Alt+3",
        "rule add --project shop --when done --queue-run Tidy",
        click("Add rule", {"Trigger": "When a Job is accepted", "Queue a Job": "Tidy"}),
        "Queue: Tidy",
    ),
    Step("Projects Alt+3", "rule remove 1", click("Remove rule", {}), "No rules"),
    Step("Settings", "config set grace 7m", set_grace, "\n7m\n"),
    Step("Settings Alt+6", "integrate claude", click("Add to Claude Code"), "Remove from Claude"),
    Step(
        "Settings Alt+6",
        "integrate claude --remove",
        click("Remove from Claude Code"),
        "Add to Claude",
    ),
    Step("Queue", f"add '{WORK}' --project shop", new_job(prompt=WORK), f"{WORK}\n#1"),
    Step("Queue", "import {home}/tasks.md --project shop", import_tasks, "sleep 600\n#2"),
    Step("Queue", "queue reorder 2 1", move_last_up, "1st | sleep 600"),
    Step("Queue", "pause", click("Pause"), "Resume"),
    Step("Queue", "resume", click("Resume"), hides="Resume"),
    Step(
        "Queue",
        "add Wait --project shop --plan --no-review --manual --after 1 "
        + " ".join(f"--{name.replace('_', '-')} {value}" for name, value in JOB_OPTIONS.items()),
        new_job(prompt="Wait", plan="yes", review="yes", manual="yes", after="#1", **JOB_OPTIONS),
        "1 manual Job",
    ),
    Step(3, "jobs edit 3 --title Sooner", keys("Ctrl+E", then={"Title": "Sooner"}), "Sooner"),
    Step(3, "jobs extend 3 --ttl 4", click("Extend", {"Runs to add": 4}), "7 of 7 Runs"),
    Step(3, "jobs drop 3", click("Drop"), "\nDropped\n"),
    Step(3, "jobs restore 3", click("Restore"), "\nManual\n"),
    Step(3, "queue remove 3", keys("Del"), "\nDropped\n"),
    Step(2, "start 2", click("Start now"), "\nWorking\n"),
    Step(2, "stop 2", click("Stop"), "9 of 10 Runs"),
    Step(2, "jobs drop 2", click("Drop"), "\nDropped\n"),
    Step(1, "start 1", click("Start now"), "The Agent’s summary"),
    Step(1, "jobs comment 1 new.txt:1 Why", comment, "Why\nnot sent yet"),
    Step(1, "jobs comments 1 --edit 1 Why?", edit_comment, "Why?\nnot sent yet"),
    Step(1, "jobs comments 1 --remove 1", click("Delete"), hides="not sent yet"),
    Step(1, "jobs mark 1 new.txt", keys("Alt+1", "R"), "1 of 1 read"),
    Step(
        1,
        "jobs retry 1 --note Again",
        click("Ask for changes", {"What should change?": "Again"}),
        "\nQueued\n",
    ),
    Step(1, "start 1", click("Start now"), "The Agent’s summary"),
    Step(1, "jobs check 1", check_again, "The Agent’s summary"),
    Step(
        "Accounts",
        f"account add critic --driver command --command {shlex.quote(CRITIC)}",
        keys("Ctrl+Shift+N", then=ACCOUNT | {"Name": "critic", "Command": CRITIC, "Variables": ""}),
        "critic\nAny command",
    ),
    Step(
        "Projects",
        "project set shop --reviewer critic",
        keys("Ctrl+E", then={"Reviewer": "critic"}),
        "critic",
    ),
    Step(1, "jobs review 1", keys("Ctrl+Shift+O"), "critic has 1 minor finding"),
    Step(1, "jobs finding 1 1 --dismiss", on_finding("Dismiss"), "dismissed; click to restore"),
    Step(1, "jobs finding 1 1 --restore", click("Too new"), hides="click to restore"),
    Step(1, "jobs finding 1 1 --send", on_finding("Send to the Agent"), "among your comments"),
    Step(1, "jobs comments 1 --remove 2", click("Delete"), hides="Send 1 comment"),
    Step(1, "jobs accept 1 --merge", keys("Ctrl+M"), "into main."),
    Step(1, "jobs reopen 1 --unmerge", reopen_unmerged, "The Agent’s summary"),
    Step("Review", "rehearse", rehearse, "1 Job is ready"),
    Step("Review", "land", land, "Nothing to review"),
    Step("Queue", f"add '{HOARDS}' --project shop", new_job(prompt=HOARDS), "\n#4"),
    Step(4, "start 4", click("Start now"), "Left out of the commit: big"),
    Step(4, "jobs accept 4", click("Accept"), "Remove worktree"),
    Step(4, "jobs free 4 --yes", free_worktree, hides="Remove worktree"),
    Step("Projects", "project remove shop", click("Remove", {}), "No Projects yet"),
    Step("Accounts", "account remove critic", remove_critic, hides="critic\nAny command"),
    Step("Accounts", "account remove local", click("Remove", {}), "No Accounts yet"),
    Step(
        "Accounts",
        "account add work --driver codex --program /nowhere/codex",
        keys(
            "Ctrl+Shift+N",
            then={"Name": "work", "Coding tool": "Codex", "Program": "/nowhere/codex"},
        ),
        "Cannot start",
    ),
]
REPORTS = ("account", "project", "routine", "rule", "config", "queue", "jobs")
# What differs between any two tellings: the time, the commits made at that time, and random names.
FLEETING = re.compile(
    r'"\d{4}-\d\d-\d\dT[^"]*"|\d\d:\d\d|\b[0-9a-f]{8,40}\b|"worked_seconds": [\d.]+'
)


def go_to(gui, place):
    if isinstance(place, int):
        gui.context.open_job(place)
        gui.wait_until(lambda: gui.window.shown.detail)
    else:
        page, *tab = place.split()
        gui.open(page)
        gui.press(*tab or ["Alt+1"])
    gui.settle()


def tell(gui, act):
    """Returns what the CLI reports after each step."""
    owl, worlds = Cli(gui.home), []
    make_repository(gui.home / "api")
    (gui.home / "tasks.md").write_text("- sleep 600\n")
    for step in STORY:
        go_to(gui, step.place)
        act(owl, step)
        see(gui, step.shows)
        if step.hides:
            see_no(gui, step.hides)
        if isinstance(step.place, int):
            gui.wait_until(gui.window.shown.bar.busy.isHidden, "the answer")
        if "Working" not in step.shows:
            gui.wait_until(lambda: not gui.link.snapshot.world.runs, "the Run to end")
        gui.wait_until(lambda: not gui.link.snapshot.world.inspections, "the check to end")
        world = {noun: owl.json(noun, "list") for noun in REPORTS}
        worlds.append(FLEETING.sub("…", json.dumps(world, indent=1).replace(str(gui.home), "~")))
    return worlds


def changes_in(commands):
    """The commands that change something, and the options that any of them set."""
    kinds = {type(each).__name__ for each in commands if not isinstance(each, Query)}
    options = [each.options for each in commands if hasattr(each, "options")]
    given = {(type(o).__name__, k) for o in options for k, v in asdict(o).items() if v is not UNSET}
    return {TWINS.get(kind, kind) for kind in kinds} | given - NEEDS_A_KEYRING - IN_A_TABLE


def all_changes():
    kinds = {each.__name__ for each in Command.__subclasses__() if each is not Query}
    records = (AccountOptions, ProjectOptions, JobOptions)
    options = {(each.__name__, field) for each in records for field in each.__struct_fields__}
    return kinds - set(TWINS) | options - NEEDS_A_KEYRING - IN_A_TABLE


def test_the_window_and_the_cli_make_the_same_changes_and_see_each_others(
    qapp, tmp_path, monkeypatch
):
    use_bare_path(tmp_path / "bin", monkeypatch)
    typed, clicked, send = [], [], Client.send
    monkeypatch.setattr(Client, "send", lambda self, it: typed.append(it) or send(self, it))

    monkeypatch.setenv("OWL_HOME", str(tmp_path / "typed" / "owl"))
    with Gui(tmp_path / "typed") as gui:
        by_command = tell(
            gui, lambda owl, step: owl(*shlex.split(step.command.format(home=gui.home)))
        )

    def by_window(_owl, step):
        gui.link.sent.connect(note := lambda _ticket, command: clicked.append(command))
        step.by_hand(gui)
        see(gui, step.shows)
        gui.link.sent.disconnect(note)

    monkeypatch.setenv("OWL_HOME", str(tmp_path / "clicked" / "owl"))
    with Gui(tmp_path / "clicked") as gui:
        by_hand = tell(gui, by_window)

    for step, one, other in zip(STORY, by_command, by_hand, strict=True):
        assert one == other, step.command
    assert changes_in(typed) == all_changes()
    assert changes_in(clicked) == all_changes()
