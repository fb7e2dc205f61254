"""Says what an Inspection is doing."""

from owl_desktop.core.text import first_line

_LONGEST_COMMAND_CHARS = 120


def with_step(doing: str, command: str | None) -> str:
    """Adds the command that is running, if there is one."""
    return f"{doing} Running {first_line(command, _LONGEST_COMMAND_CHARS)}" if command else doing
