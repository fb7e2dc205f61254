"""Whether the user's git is recent enough."""

import re
from pathlib import Path

from owl_desktop.git.runner import GitError, git_at

_OLDEST = (2, 38)  # the first that can merge without a worktree


def checked_version() -> str:
    """What git says that it is. Raises `GitError` if it is missing or too old for Owl."""
    said = git_at(Path.home())("version")
    if tuple(map(int, re.findall(r"\d+", said)[:2])) < _OLDEST:
        raise GitError(f"This is {said}, and Owl needs {_OLDEST[0]}.{_OLDEST[1]} or later.")
    return said
