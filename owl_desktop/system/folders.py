"""Making and deleting folders, in the ways that each system needs."""

import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path


def make_private_folder(folder: Path) -> None:
    """Makes a folder that other users cannot enter, unless it exists."""
    if sys.platform != "win32":
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    elif not folder.is_dir():
        from owl_desktop.system.windows.security import create_private_folder

        folder.parent.mkdir(parents=True, exist_ok=True)
        create_private_folder(folder)


def is_own_folder(folder: Path) -> bool:
    """Whether this is a folder of the user's, and not a link or what another user put there."""
    if is_link(folder) or not folder.is_dir():
        return False
    if sys.platform == "win32":
        from owl_desktop.system.windows.security import is_owned_by_user

        is_own = is_owned_by_user(folder)
    else:
        is_own = folder.stat().st_uid == os.getuid()
    return is_own


def long_path(path: Path) -> Path:
    """The same path, in the form that frees it from Windows's limit of 260 characters."""
    if sys.platform == "win32" and not str(path).startswith("\\\\?\\"):
        full = os.path.abspath(path)  # noqa: PTH100 (`resolve` would follow a link)
        path = Path(f"\\\\?\\UNC{full[1:]}" if full.startswith("\\\\") else f"\\\\?\\{full}")
    return path


def delete_folder(folder: Path) -> None:
    """Deletes a folder with all that is in it, however deep or read-only. Follows no link."""
    import shutil  # every command imports this module, and few delete anything

    folder = long_path(folder)
    if is_link(folder):
        folder.unlink()
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        _make_deletable(folder)
        shutil.rmtree(folder)


def _make_deletable(top: Path) -> None:
    waiting = [top]
    while waiting:
        path = waiting.pop()
        if is_link(path):
            continue
        if path.is_dir():
            path.chmod(stat.S_IRWXU)
            waiting += path.iterdir()
        elif sys.platform == "win32":  # elsewhere a file's own mode does not matter
            path.chmod(stat.S_IRWXU)


def size_of(folder: Path, cancelled: Callable[[], bool]) -> int:
    """The bytes in its files. Links are not followed, and what cannot be read counts as nothing."""
    total = 0
    for place, _, names in takewhile(lambda _: not cancelled(), os.walk(long_path(folder))):
        for name in names:
            with suppress(OSError):
                total += Path(place, name).lstat().st_size
    return total


def is_link(path: Path) -> bool:
    """Junctions count, since pnpm and npm link packages with them on Windows."""
    if sys.platform == "win32" and os.path.lexists(path):
        return path.lstat().st_reparse_tag in (
            stat.IO_REPARSE_TAG_SYMLINK,
            stat.IO_REPARSE_TAG_MOUNT_POINT,
        )
    return path.is_symlink()


def link_to_folder(link: Path, folder: Path) -> None:
    """Makes a link to a folder: on Windows a junction, which needs no privilege."""
    if sys.platform == "win32":
        import _winapi

        folder.mkdir(parents=True, exist_ok=True)
        _winapi.CreateJunction(str(folder), str(link))
    else:
        link.symlink_to(folder)
