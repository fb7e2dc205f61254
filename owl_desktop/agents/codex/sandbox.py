"""What a Codex Agent's commands may read, write and reach."""

import glob
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from owl_desktop.agents.caches import cache_folder, cache_variables
from owl_desktop.agents.codex.user_config import UserConfig
from owl_desktop.agents.driver import Assignment
from owl_desktop.agents.hidden import hidden_paths, patterns_in
from owl_desktop.core.projects import Sandbox
from owl_desktop.core.record import Record

# Only a permission profile can hide files, and the sandbox that Windows has without an
# administrator refuses a profile that does.
CAN_HIDE_FILES = sys.platform != "win32"
PROFILE = "owl"
_TEMPORARY = {":slash_tmp": "exclude_slash_tmp", ":tmpdir": "exclude_tmpdir_env_var"}


class Confinement(Record, frozen=True):
    config: dict[str, object]
    # The user's rules can allow a command as well as forbid it. An allowed command leaves the
    # sandbox, unless the sandbox hides a file.
    rules_are_safe: bool
    mode: str | None = None  # None leaves it to the profile


def for_agent(assignment: Assignment, env: Mapping[str, str], user: UserConfig) -> Confinement:
    sandbox = assignment.project.sandbox
    if assignment.form:
        return _read_only(assignment, env, user)
    if not sandbox.enabled:
        return Confinement({}, rules_are_safe=True, mode="danger-full-access")
    opened = (Path(folder).expanduser() for folder in sandbox.writable)
    top = (assignment.worktree,) if assignment.project.folder else ()
    own = (*top, *assignment.git_folders, cache_folder(assignment))
    writable = [str(folder) for folder in (*own, *opened)]
    if not CAN_HIDE_FILES:
        config = _workspace_write(user, sandbox, writable)
        return Confinement(config, rules_are_safe=False, mode="workspace-write")
    copies = [copy for pair in assignment.copies for copy in pair]
    hidden = [*map(_literal, hidden_paths(assignment, env)), *user.denied_paths(*copies)]
    config = _profile(user, sandbox, writable, hidden, user.denied_hosts(*copies))
    return Confinement(config, rules_are_safe=bool(hidden))


def _read_only(assignment: Assignment, env: Mapping[str, str], user: UserConfig) -> Confinement:
    """With no network, whatever the Project allows its Agents."""
    if not CAN_HIDE_FILES:
        return Confinement(_workspace_write(user, Sandbox()), False, "read-only")
    copies = [copy for pair in assignment.copies for copy in pair]
    hidden = [*map(_literal, hidden_paths(assignment, env)), *user.denied_paths(*copies)]
    profile = {"filesystem": {":root": "read", **dict.fromkeys(hidden, "deny")}}
    config = {"default_permissions": PROFILE, f"permissions.{PROFILE}": profile}
    return Confinement(dict(config), rules_are_safe=bool(hidden))


def variables(assignment: Assignment, env: Mapping[str, str], user: UserConfig) -> dict[str, str]:
    """Those that give commands their caches, and a temporary folder if the user's is closed."""
    found, excluded = cache_variables(assignment, env), user.own["sandbox_workspace_write"]
    if assignment.project.sandbox.enabled and any(excluded[name] for name in _TEMPORARY.values()):
        found |= dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(cache_folder(assignment)))
    return found


def hidden_in_worktree(assignment: Assignment, user: UserConfig) -> tuple[str, ...]:
    if not (CAN_HIDE_FILES and assignment.project.sandbox.enabled):
        return ()
    copies = [copy for pair in assignment.copies for copy in pair]
    return tuple(patterns_in(assignment.worktree, user.denied_paths(*copies)))


def for_trial(user: UserConfig) -> dict[str, object]:
    return _profile(user, Sandbox()) if CAN_HIDE_FILES else _workspace_write(user, Sandbox())


def _literal(path: Path) -> str:
    """Codex takes a path with a bracket for a glob, and a glob matches only files."""
    escaped = glob.escape(str(path))
    return f"{escaped}/**" if escaped != str(path) and path.is_dir() else escaped


def _profile(
    user: UserConfig,
    sandbox: Sandbox,
    writable: Iterable[str] = (),
    hidden: Iterable[str] = (),
    denied_hosts: Iterable[str] = (),
) -> dict[str, object]:
    excluded = user.own["sandbox_workspace_write"]
    temporary = [name for name, setting in _TEMPORARY.items() if not excluded[setting]]
    filesystem = {
        ":root": "read",
        ":workspace_roots": {".": "write"},
        **dict.fromkeys(temporary, "write"),
        **dict.fromkeys(hidden, "deny"),
    }
    network = _network(sandbox, denied_hosts)
    roots = dict.fromkeys(writable, True)  # unlike the keys above, these are never globs
    profile = {"workspace_roots": roots, "filesystem": filesystem, "network": network}
    return {
        "default_permissions": PROFILE,
        f"permissions.{PROFILE}": profile,
        "features.network_proxy": network,  # without it, an enabled network is wide open
    }


def _workspace_write(
    user: UserConfig, sandbox: Sandbox, writable: Iterable[str] = ()
) -> dict[str, object]:
    network = _network(sandbox, ())
    config: dict[str, object] = {
        "sandbox_mode": "workspace-write",
        "sandbox_workspace_write.writable_roots": list(writable),
        "sandbox_workspace_write.network_access": network["enabled"],
        "features.network_proxy": network,
    }
    # With none chosen, Codex on Windows is silently read-only (openai/codex#34961).
    if not (user.own["windows"]["sandbox"] or user.own["features"]["elevated_windows_sandbox"]):
        config["windows.sandbox"] = "unelevated"
    return config


def _network(sandbox: Sandbox, denied_hosts: Iterable[str]) -> dict[str, object]:
    return {
        "enabled": bool(sandbox.hosts or sandbox.local_ports),
        "allow_local_binding": sandbox.local_ports,
        "domains": dict.fromkeys(sandbox.hosts, "allow") | dict.fromkeys(denied_hosts, "deny"),
    }
