"""Whether the user's git is recent enough."""

import re
import sys
from pathlib import Path

from owl_desktop.git.runner import GitError, git_at

_OLDEST = (2, 38)  # the first that can merge without a worktree


def checked_version() -> str:
    """What git says that it is. Raises `GitError` if it is missing or too old for Owl."""
    said = git_at(Path(sys.executable).parent)("version")  # a folder that is sure to exist
    if tuple(map(int, re.findall(r"\d+", said)[:2])) < _OLDEST:
        raise GitError(f"This is {said}, and Owl needs {_OLDEST[0]}.{_OLDEST[1]} or later.")
    return said
