"""What is wrong with this machine's set-up for Owl, and the fix."""

from collections.abc import Iterator
from contextlib import closing

from owl_desktop.control.accounts import AccountView
from owl_desktop.control.app import Finding
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core import remedies
from owl_desktop.core.reasons import ReasonCode
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.units import format_size
from owl_desktop.git.runner import GitError
from owl_desktop.git.version import checked_version
from owl_desktop.system.keep_awake import KeepAwake
from owl_desktop.system.machine import idle_source_name, read_machine
from owl_desktop.system.secrets import Secrets

_NEEDS_THE_USER = (
    ReasonCode.AGENT_MISSING,
    ReasonCode.INCOMPATIBLE,
    ReasonCode.SIGN_IN,
    ReasonCode.NEEDS_CEILING,
)


def examine(snapshot: Snapshot, has_tray: bool | None) -> tuple[Finding, ...]:
    """It may block, so it is not for the scheduler thread."""
    return (
        _git(),
        *(_finding("Owl", problem, "") for problem in snapshot.problems),
        *_accounts(snapshot),
        *_projects(snapshot),
        _idle_source(snapshot),
        _keyring(snapshot),
        _keep_awake(),
        _tray(has_tray),
        _disk(snapshot),
    )


def _finding(
    subject: str,
    trouble: str | None,
    all_well: str,
    *,
    minor: bool = False,
    remedy: Remedy | None = None,
) -> Finding:
    if not trouble:
        return Finding(subject=subject, level="ok", text=all_well)
    level = "warning" if minor else "problem"
    return Finding(subject=subject, level=level, text=trouble, remedy=remedy)


def _git() -> Finding:
    try:
        return _finding("git", None, checked_version())
    except GitError as error:
        return _finding("git", error.message, "")


def _accounts(snapshot: Snapshot) -> Iterator[Finding]:
    if not snapshot.accounts():
        yield _finding(
            "Accounts", "There is none yet.", "", minor=True, remedy=remedies.ADD_ACCOUNT
        )
    for account in snapshot.accounts():
        reason = account.reason
        yield _finding(
            f"Account {account.name}",
            reason.text if reason else None,
            f"{account.driver}: {account.command or account.found_at}",
            minor=not reason or reason.code not in _NEEDS_THE_USER,
            remedy=reason.remedy if reason else None,
        )
        if not reason or reason.code is not ReasonCode.AGENT_MISSING:
            yield _sandbox(account)


def _sandbox(account: AccountView) -> Finding:
    limit = (
        "your command can do all that you can" if account.command else "only allowed commands run"
    )
    trouble = None if account.sandboxed else f"Unsandboxed: {limit}."
    return _finding(f"Sandbox of {account.name}", trouble, "It works.", minor=True)


def _projects(snapshot: Snapshot) -> Iterator[Finding]:
    for project in (each for each in snapshot.world.projects.values() if not each.removed):
        subject = f"Project {project.name}"
        if reason := next(snapshot.plan.gates.project_reasons(project), None):
            yield _finding(subject, reason.text, "", remedy=reason.remedy)
            continue
        trouble = None if project.checks else "It has no checks, so nothing tests the work."
        remedy = remedies.edit_project(
            project.name, "checks", "--check", "COMMAND", label="Add a check"
        )
        yield _finding(subject, trouble, project.path, minor=True, remedy=remedy)
        if project.sandbox_checks:
            yield _finding(f"Sandboxed checks of {project.name}", None, "The sandbox starts.")


def _idle_source(snapshot: Snapshot) -> Finding:
    name = idle_source_name()
    trouble = None if name else read_machine(snapshot.world.settings.idle_after).idle_problem
    return _finding("Idle source", trouble, name or "")


def _keyring(snapshot: Snapshot) -> Finding:
    is_needed = any(account.sign_in.has_secret for account in snapshot.accounts())
    return _finding("Keyring", Secrets(snapshot.paths).problem(), "It works.", minor=not is_needed)


def _keep_awake() -> Finding:
    with closing(KeepAwake()) as keep_awake:
        all_well = "It works, but a closed lid still puts the machine to sleep."
        return _finding("Keeping awake", keep_awake.problem(), all_well, minor=True)


def _tray(has_tray: bool | None) -> Finding:
    trouble = {
        None: "Not checked, since the app is not running with a display.",
        False: "This desktop has none, so run “owl” to bring the window back. "
        "On GNOME, the AppIndicator extension adds one.",
    }.get(has_tray)
    remedy = remedies.OPEN_APP if has_tray is None else None
    return _finding("Tray", trouble, "Owl's icon is in it.", minor=True, remedy=remedy)


def _disk(snapshot: Snapshot) -> Finding:
    free, least = snapshot.world.free_bytes or 0, snapshot.world.settings.min_free_disk
    text = f"{format_size(free)} free for worktrees in {snapshot.paths.worktrees}."
    trouble = f"{text} Nothing starts below {format_size(least)}." if free < least else None
    return _finding("Disk", trouble, text)
