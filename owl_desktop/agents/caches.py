"""The caches of a sandboxed Agent's commands, which last as long as its Run."""

from collections.abc import Mapping
from pathlib import Path

from owl_desktop.agents.driver import Assignment
from owl_desktop.agents.files import read_text
from owl_desktop.agents.hidden import hidden_paths
from owl_desktop.system.sandbox.access import real
from owl_desktop.system.sandbox.caches import private_caches

_HEADER_BYTES = 200


def cache_folder(assignment: Assignment) -> Path:
    """The sandbox must let commands write here."""
    return assignment.scratch / "caches"


def cache_variables(assignment: Assignment, env: Mapping[str, str]) -> dict[str, str]:
    """For the commands only. The tool itself is not sandboxed, and must not trust that folder."""
    sandbox = assignment.project.sandbox
    if not sandbox.enabled:
        return {}
    writable = [*map(real, sandbox.writable)]
    caches = private_caches(cache_folder(assignment), env, writable, is_offline=not sandbox.hosts)
    return caches | _for_yarn_1(assignment, env)


def _for_yarn_1(assignment: Assignment, env: Mapping[str, str]) -> dict[str, str]:
    """It stops at a `~/.npmrc` that it cannot read. Later versions refuse this variable."""
    locks = (read_text(folder / "yarn.lock", _HEADER_BYTES) for folder in assignment.folders)
    is_used = any("yarn lockfile v1" in lock for lock in locks)
    if not is_used or real("~/.npmrc") not in hidden_paths(assignment, env):
        return {}
    settings = assignment.scratch / "yarnrc"
    settings.write_text("--no-default-rc true\n")
    return {"YARN_CONFIG": str(settings)}
