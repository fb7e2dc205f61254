"""What a Project's next Agent would have of the user's skills, servers and the like."""

from owl_desktop.agents.claude import driver as claude
from owl_desktop.agents.codex import driver as codex
from owl_desktop.agents.driver import Identity
from owl_desktop.core.kit import Item
from owl_desktop.core.projects import Project

# Apart from the Driver protocol, since most tools have no such thing.
_LISTS = {claude.ClaudeDriver.name: claude.list_kit, codex.CodexDriver.name: codex.list_kit}


def has_kit(driver_name: str) -> bool:
    return driver_name in _LISTS


def list_kit(identity: Identity, project: Project) -> tuple[Item, ...]:
    """Reads files and starts nothing. What the Agent would not get is marked as left out."""
    driver_name = identity.account.driver
    return tuple(_LISTS[driver_name](identity, project)) if has_kit(driver_name) else ()
