"""The caches of a sandboxed Agent's commands, which last as long as its Run."""

from collections.abc import Mapping
from pathlib import Path

from owl_desktop.agents.driver import Assignment
from owl_desktop.system.sandbox.access import real
from owl_desktop.system.sandbox.caches import private_caches


def cache_folder(assignment: Assignment) -> Path:
    """The sandbox must let commands write here."""
    return assignment.scratch / "caches"


def cache_variables(assignment: Assignment, env: Mapping[str, str]) -> dict[str, str]:
    """For the commands only. The tool itself is not sandboxed, and must not trust that folder."""
    sandbox = assignment.project.sandbox
    if not sandbox.enabled:
        return {}
    writable = [*map(real, sandbox.writable)]
    return private_caches(cache_folder(assignment), env, writable, is_offline=not sandbox.hosts)
