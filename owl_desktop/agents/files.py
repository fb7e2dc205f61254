"""Reads the small files that configure a tool. An Agent or a repository may have written them."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from owl_desktop.agents.events import Node
from owl_desktop.agents.text import decode_file
from owl_desktop.core.limits import MIB


def read_text(path: Path, max_bytes: int = MIB) -> str:
    """Empty unless it is an ordinary file that can be read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return decode_file(file.read(max_bytes))
    return ""


def read_settings(path: Path, parse: Callable[[str], object], max_bytes: int = MIB) -> Node:
    """Empty for a file that does not parse, which its tool does not apply either."""
    try:
        return Node(parse(read_text(path, max_bytes)))
    except (ValueError, RecursionError):
        return Node()


def is_inside(path: Path, folder: Path) -> bool:
    """Whether it exists there, wherever its links lead."""
    try:
        return path.resolve(strict=True).is_relative_to(folder.resolve())
    except (OSError, RuntimeError, ValueError):
        return False


def tool_folder(env: Mapping[str, str], tool: str) -> Path:
    """Where a tool that is given this environment keeps its settings and its login."""
    variable = {"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME"}[tool]
    return Path(env.get(variable) or Path.home() / f".{tool}")
