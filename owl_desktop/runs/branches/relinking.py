"""Points a copied folder, such as a virtualenv, at its worktree instead of the user's checkout.

Otherwise a check would run the user's code, and pass whatever the Job did to its own. Only links
and the few kinds of file that decide what runs are read, so a big `node_modules` costs one listing.
"""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from owl_desktop.core.limits import MAX_RELINKED_FILE_BYTES
from owl_desktop.system.folders import is_link, link_to_folder

_SCRIPT_FOLDERS = {"bin", ".bin", "Scripts"}
_POINTERS = re.compile(
    r".*\.(pth|egg-link)|_.*editable.*\.py|sitecustomize\.py|direct_url\.json|pyvenv\.cfg"
    r"|package_config\.json|\.modules\.yaml"
)
# These come with objects that were built from the user's files, which a new path would not renew.
_BUILD_TREES = {"CMakeCache.txt", "build.ninja", "config.status"}
_LEADING_PATH = re.compile(rb"^(?:#!)?(/[^\r\n]+)", re.MULTILINE)
_EDITABLE = re.compile(rb'"editable":\s*true')


def repair(source_checkout: Path, worktree: Path, path: str, copy: Path) -> None:
    """Repairs `copy`, which was made of the checkout's `path` and is to become the worktree's.

    What cannot be repaired stays as it is, for `strays` to find.
    """
    move = _Move(source_checkout, worktree, path)
    for entry, is_a_link in _leads(copy):
        with suppress(OSError):
            if is_a_link:
                _repair_link(entry, move, entry.relative_to(copy))
            else:
                _repair_file(entry, move)


def strays(source_checkout: Path, worktree: Path, copied: Iterable[str]) -> list[str]:
    """The copied paths through which a check could still run the code in the user's checkout."""
    found = []
    for path in copied:
        move = _Move(source_checkout, worktree, path)
        if any(_leads_back(*lead, move) for lead in _leads(worktree / path)):
            found.append(path)
    return found


class _Move:
    """Where the things in the user's checkout are in the worktree."""

    def __init__(self, source_checkout: Path, worktree: Path, path: str) -> None:
        self.checkout, self.worktree = _real(source_checkout), _real(worktree)
        self.original, self.copy = _real(source_checkout / path), self.worktree / path
        # The original may be a link to a folder elsewhere. The worktree may lie in the checkout.
        self._places = {self.original: self.copy} if self.original.is_dir() else {}
        self._places |= {self.checkout: self.worktree, self.worktree: self.worktree}
        self._places[source_checkout] = self.worktree

    def of_path(self, path: Path) -> Path:
        for folder in (path, *path.parents):
            if folder in self._places:
                return self._places[folder] / path.relative_to(folder)
        return path

    def of_text(self, text: bytes) -> bytes:
        self._learn_aliases(text)
        new: dict[bytes, bytes] = {}
        for before, after in self._places.items():
            for old, spelled in zip(_spellings(before), _spellings(after), strict=True):
                new.setdefault(old, spelled)
        present = sorted((old for old in new if old in text), key=len, reverse=True)
        if not present:
            return text
        whole_path = rb"(?<![\w.])(?:%b)(?=[/\\'\":;\r\n]|\Z)" % b"|".join(map(re.escape, present))
        return re.sub(whole_path, lambda match: new[match[0]], text)

    def _learn_aliases(self, text: bytes) -> None:
        """A shebang or a .pth file may name the checkout by way of a link."""
        for line in _LEADING_PATH.findall(text[:1024].partition(b"\0")[0]):
            path = Path(os.fsdecode(line))
            for folder in (path, *path.parents):
                if folder not in self._places and _real(folder) == self.checkout:
                    self._places[folder] = self.worktree


def _spellings(path: Path) -> list[bytes]:
    """As it is, in a Python or JSON string, with forward slashes, and in a file URL."""
    plain, forward = os.fsencode(path), os.fsencode(path.as_posix())
    return [plain, plain.replace(b"\\", b"\\\\"), forward, quote(forward, safe="/:").encode()]


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` raises on a loop of links


def _leads(top: Path) -> Iterator[tuple[Path, bool]]:
    """Each link, and each file that decides what runs, with whether it is a link. Follows none."""
    if is_link(top):
        yield top, True
    elif top.is_file():
        if _decides_what_runs(top.parent.name, top.name):
            yield top, False
    else:
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            for entry in _entries(folder):
                is_folder = entry.is_dir(follow_symlinks=False)
                if entry.is_symlink() or (is_folder and is_link(folder / entry.name)):
                    yield folder / entry.name, True
                elif is_folder:
                    waiting.append(folder / entry.name)
                elif _decides_what_runs(folder.name, entry.name):
                    yield folder / entry.name, False


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    try:
        return list(os.scandir(folder))
    except OSError:  # what Owl cannot list, a check cannot either
        return []


def _decides_what_runs(folder: str, name: str) -> bool:
    return folder in _SCRIPT_FOLDERS or name in _BUILD_TREES or bool(_POINTERS.fullmatch(name))


def _read(file: Path) -> bytes:
    """Nothing of a compiled program, whose paths are for debuggers, or of a model's weights."""
    status = file.lstat()
    if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_RELINKED_FILE_BYTES:
        return b""
    content = file.read_bytes()
    is_launcher = file.parent.name == "Scripts"  # on Windows, an .exe with a shebang in it
    return content if is_launcher or b"\0" not in content else b""


def _repair_file(file: Path, move: _Move) -> None:
    before = _read(file)
    # A package that was installed by copying is the user's code still, wherever it says it is from.
    is_snapshot = file.name == "direct_url.json" and not _EDITABLE.search(before)
    if is_snapshot or file.name in _BUILD_TREES or b"\0" in before:
        return
    after = move.of_text(before)
    if after != before:
        mode = stat.S_IMODE(file.stat().st_mode)
        file.chmod(mode | stat.S_IWUSR)
        file.write_bytes(after)
        file.chmod(mode)


def _repair_link(link: Path, move: _Move, inner: Path) -> None:
    written = Path(str(link.readlink()).removeprefix("\\\\?\\"))
    folder = (move.copy / inner).parent
    meant = Path(os.path.normpath((move.original / inner).parent / written))
    wanted = move.of_path(meant)
    if wanted == meant and (moved := move.of_path(_real(meant))) != _real(meant):
        wanted = moved  # `npm link` goes by way of a link in npm's own folder
    if Path(os.path.normpath(folder / written)) != wanted:
        is_folder = meant.is_dir()
        link.unlink()
        (link_to_folder if is_folder else Path.symlink_to)(link, wanted)


def _leads_back(entry: Path, is_a_link: bool, move: _Move) -> bool:
    if is_a_link:
        return move.of_path(end := _real(entry)) != end
    try:
        content = _read(entry)
    except OSError:
        return False
    is_of_an_archive = entry.name == "direct_url.json" and b'"dir_info"' not in content
    return not is_of_an_archive and move.of_text(content) != content
