"""A launch agent, which launchd loads at the next login."""

import plistlib
from pathlib import Path

from owl_desktop.core.errors import OwlError


def exists(name: str) -> bool:
    return _file(name).exists()


def add(name: str, argv: list[str], home: Path | None) -> None:
    # Gatekeeper runs an app that has not been installed from a path that lasts for one launch.
    if "/AppTranslocation/" in argv[0]:
        raise OwlError(
            "Move Owl to Applications and open it from there, so that it can be found at login.",
            field="start_at_login",
        )
    agent = {
        "Label": _file(name).stem,
        "ProgramArguments": argv,
        "EnvironmentVariables": {"OWL_HOME": str(home)} if home else {},
        "RunAtLoad": True,
        "LimitLoadToSessionType": "Aqua",
        "ProcessType": "Interactive",  # or launchd throttles Owl, and every Agent with it
    }
    _file(name).parent.mkdir(parents=True, exist_ok=True)
    _file(name).write_bytes(plistlib.dumps(agent))


def remove(name: str) -> None:
    _file(name).unlink(missing_ok=True)


def _file(name: str) -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"owl-desktop.{name}.plist"
