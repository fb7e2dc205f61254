"""Resolves a conflict in which both sides only add lines."""

import os
import re
import tempfile
from pathlib import Path

from owl_desktop.core.landing.changelogs import both_additions
from owl_desktop.git import trees
from owl_desktop.git.repo import Repo
from owl_desktop.git.trees import Blob

_MARK = 61  # no heading's underline is likely to have just this length
_HUNK = re.compile(
    rf"^<{{{_MARK}}} .*\n((?s:.*?))^\|{{{_MARK}}} .*\n((?s:.*?))"
    rf"^={{{_MARK}}}\r?\n((?s:.*?))^>{{{_MARK}}} .*\n",
    re.MULTILINE,
)
_MOST_CONFLICTS = 127  # git gives their number as its status, and more for an error


def join_additions(
    repo: Repo, base: Blob | None, ours: Blob | None, theirs: Blob | None
) -> Blob | None:
    """`None` if either side changed or removed lines where they conflict."""
    if not (ours and theirs and ours.is_file and theirs.is_file):
        return None
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, name) for name in ("ours", "base", "theirs")]
        for file, blob in zip(files, (ours, base, theirs), strict=True):
            file.write_bytes(os.fsencode(_with_last_line_ended(trees.read(repo, blob))))
        options = ("--stdout", "--diff3", f"--marker-size={_MARK}")
        answer = repo.git.attempt("merge-file", *options, *map(str, files))
    if not 0 <= answer.status <= _MOST_CONFLICTS or any(h[2] for h in _HUNK.finditer(answer.out)):
        return None
    return trees.write(repo, _HUNK.sub(_join, answer.out), ours.mode)


def _with_last_line_ended(text: str) -> str:
    """Or adding a line after the last would count as changing that one."""
    if not text or text.endswith("\n"):
        return text
    return text + ("\r\n" if "\r\n" in text else "\n")


def _join(hunk: re.Match[str]) -> str:
    return "".join(both_additions(hunk[1].splitlines(True), hunk[3].splitlines(True)))
