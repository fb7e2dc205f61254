"""The two files in which an Agent writes to its successor and to the user."""

from contextlib import suppress
from pathlib import Path

from owl_desktop.agents.text import decode_file
from owl_desktop.system.folders import delete_folder

HANDOFF = ".owl/handoff.md"
QUESTION = ".owl/blocked.md"
_IGNORE = ".owl/.gitignore"
OWN_FILES = (HANDOFF, QUESTION, _IGNORE)
_MAX_BYTES = 64 * 1024


def lay_out(worktree: Path, handoff: str) -> None:
    """Writes the last handoff back, unless the worktree still has it, and clears the question."""
    folder = worktree / ".owl"
    if folder.is_symlink() or folder.is_file():
        folder.unlink()
    folder.mkdir(exist_ok=True)
    wanted = {HANDOFF: read(worktree, HANDOFF) or handoff, QUESTION: "", _IGNORE: "*"}
    for name, text in wanted.items():
        file = worktree / name
        if file.is_dir():
            delete_folder(file)
        elif not text or read(worktree, name) != text:
            file.unlink(missing_ok=True)
        if text and not file.exists():
            file.write_bytes(f"{text}\n".encode())


def read(worktree: Path, name: str) -> str:
    """Follows no link, which could show the user a file that the sandbox hid from the Agent."""
    file = worktree.resolve() / name
    with suppress(OSError):
        if file.is_file() and file.resolve() == file:
            with file.open("rb") as source:
                text = decode_file(source.read(_MAX_BYTES)).strip()
                return text + ("\n[Owl left out the rest.]" if source.read(1) else "")
    return ""


def put_back(worktree: Path, handoff: str) -> None:
    """Forgets what the last Agent wrote."""
    lay_out(worktree, "")  # makes it a plain file, or none
    (worktree / HANDOFF).unlink(missing_ok=True)
    lay_out(worktree, handoff)
