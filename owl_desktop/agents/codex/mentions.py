"""Codex sends the file of any skill that a prompt names as $NAME, or links as [$NAME](PATH)."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from owl_desktop.agents.driver import Assignment
from owl_desktop.agents.files import read_text

_MENTION = re.compile(r"\$(?P<name>[\w:-]+)(?P<link>\]\s*\([^)]{0,4096}\))?", re.ASCII)
_NAME = re.compile(r"""^name:\s*["']?([\w:-]+)""", re.M)
_WORD_JOINER = "\u2060"  # has no width, and is in no skill's name
_DEEPEST_SKILL = 6  # folders below a root, as Codex searches
_HEAD_BYTES = 4096


def guard_mentions(text: str, assignment: Assignment, codex_home: Path) -> str:
    """The text, in which only the user's own mentions name a skill. A shell's $VARIABLE stays."""
    own = {mention[0] for words in assignment.own_words for mention in _MENTION.finditer(words)}
    if all(mention[0] in own for mention in _MENTION.finditer(text)):
        return text
    skills = set(_skill_names(assignment.folders, codex_home))

    def guarded(mention: re.Match[str]) -> str:
        is_live = mention["link"] or mention["name"].rpartition(":")[2] in skills
        is_kept = mention[0] in own or not is_live
        return mention[0] if is_kept else mention[0].replace("$", f"${_WORD_JOINER}")

    return _MENTION.sub(guarded, text)


def _skill_names(folders: Iterable[Path], codex_home: Path) -> Iterator[str]:
    in_worktree = (folder / name for folder in folders for name in (".agents", ".codex"))
    for root in (codex_home, Path.home() / ".agents", Path("/etc/codex"), *in_worktree):
        for depth in range(_DEEPEST_SKILL + 1):
            for file in root.glob(f"skills/{'*/' * depth}SKILL.md"):
                yield file.parent.name
                yield from _NAME.findall(read_text(file, _HEAD_BYTES))
