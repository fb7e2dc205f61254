"""The sandbox on Linux: namespaces and mounts, made by bubblewrap."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum, auto
from pathlib import Path

from owl_desktop.system.sandbox.access import Access, existing, is_within, real

# No --die-with-parent: the warden reaches every process, and gives each time to end by itself.
ISOLATION = (
    *("--unshare-user", "--unshare-net", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"),
    *("--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"),
)
_TEMPORARY = ("/tmp", "/var/tmp", "/run", "/var/run", "/dev/shm")
_SYSTEM_IN_RUN = ("/run/current-system", "/run/opengl-driver")  # NixOS and Guix
_SOCKET_PATH_FIELD = 7


class _Mount(Enum):
    READ = auto()
    WRITE = auto()
    EMPTY = auto()
    THROWAWAY = auto()


def overlays(folders: Iterable[Path]) -> list[str]:
    """The arguments that throw away the writes to these folders. They need bubblewrap 0.11."""
    return [part for at in map(str, folders) for part in ("--overlay-src", at, "--tmp-overlay", at)]


def arguments(
    access: Access, throwaway: Sequence[Path], env: Mapping[str, str], empty_file: Path
) -> list[str]:
    named = [*access.readable, *access.opened, Path.home(), *_programs(env)]
    mounts = _plan(access, throwaway, named)
    found = [*ISOLATION]
    for path, mount in sorted(mounts.items()):  # a folder comes before what is in it
        if mount is _Mount.THROWAWAY:
            found += overlays([path])
        elif mount is not _Mount.EMPTY:
            found += ["--bind" if mount is _Mount.WRITE else "--ro-bind", str(path), str(path)]
        elif path.is_dir():
            found += ["--tmpfs", str(path)]
        else:
            found += ["--ro-bind", str(empty_file), str(path)]
    for link in _lost_links([*named, *access.writable], mounts):
        found += ["--symlink", str(real(link)), str(link)]
    return found


def _plan(access: Access, throwaway: Sequence[Path], named: list[Path]) -> dict[Path, _Mount]:
    temporary, hidden = existing(map(Path, _TEMPORARY)), existing(access.hidden)
    mounts = dict.fromkeys(throwaway, _Mount.THROWAWAY)
    mounts |= dict.fromkeys([*temporary, *hidden], _Mount.EMPTY)
    mounts |= dict.fromkeys(existing(access.readable), _Mount.READ)
    mounts |= dict.fromkeys(existing(access.writable), _Mount.WRITE)
    opened = existing(access.opened)
    for path in existing(named):
        # A folder on the PATH is no reason to show a secret, or the whole of /tmp.
        may_show = path in opened or not (path in temporary or is_within(path, hidden))
        if may_show and _mount_of(path, mounts) is _Mount.EMPTY:
            mounts[path] = _Mount.READ
    for socket in _host_sockets():
        if _mount_of(socket, mounts) is not _Mount.EMPTY and not is_within(socket, opened):
            mounts[socket] = _Mount.EMPTY
    return mounts


def _mount_of(path: Path, mounts: Mapping[Path, _Mount]) -> _Mount:
    return next((mounts[each] for each in (path, *path.parents) if each in mounts), _Mount.READ)


def _programs(env: Mapping[str, str]) -> Iterator[Path]:
    """Each folder on the PATH, with the installation that it belongs to."""
    yield from map(Path, _SYSTEM_IN_RUN)
    for folder in filter(Path.is_absolute, map(Path, os.get_exec_path(env))):
        yield from (folder, folder.parent) if folder.name == "bin" else (folder,)


def _lost_links(paths: Iterable[Path], mounts: Mapping[Path, _Mount]) -> list[Path]:
    """The links on the way to these paths that lie in a folder that was emptied."""
    steps = {step for path in paths for step in (path, *path.parents)}
    links = {real(step.parent) / step.name for step in steps if os.path.islink(step)}  # noqa: PTH114
    return sorted(link for link in links if _mount_of(link, mounts) is _Mount.EMPTY)


def _host_sockets() -> list[Path]:
    """A socket can be reached even on a read-only mount, so each must be covered."""
    rows = Path("/proc/net/unix").read_bytes().splitlines()
    fields = (row.split(maxsplit=_SOCKET_PATH_FIELD)[_SOCKET_PATH_FIELD:] for row in rows)
    paths = {Path(os.fsdecode(name)) for row in fields for name in row if name.startswith(b"/")}
    return [path for path in existing(paths) if path.is_socket()]
