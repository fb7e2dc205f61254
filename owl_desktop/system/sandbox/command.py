"""Wraps one shell command in this system's sandbox, or says why there is none."""

import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.core.errors import OwlError
from owl_desktop.core.record import Record
from owl_desktop.core.text import first_line
from owl_desktop.system import environment
from owl_desktop.system.sandbox import bubblewrap, seatbelt
from owl_desktop.system.sandbox.access import Access, existing, is_within, real
from owl_desktop.system.sandbox.caches import private_caches, users_caches

_SYSTEM: str = sys.platform
_TRIAL_SECONDS = 10
# An exit status cannot tell the sandbox's failure from the command's, so the command's shell
# first writes to a file that was opened for it outside.
_OUTSIDE = ("/bin/sh", "-c", 'exec "$@" 9>"$0"')
_INSIDE = ("/bin/sh", "-c", 'echo >&9 && exec /bin/sh -c "$0" 9>&-')
_worked: set[tuple[str, ...]] = set()


class Wrapped(Record, frozen=True):
    argv: tuple[str, ...]
    env: dict[str, str]
    mark: Path

    def __repr__(self) -> str:
        return f"Wrapped({self.argv!r})"

    @property
    def has_started(self) -> bool:
        """Whether the sandbox got as far as the command."""
        return self.mark.exists() and self.mark.stat().st_size > 0


def problem() -> str | None:
    """Why no command can be sandboxed here. Once it has worked, this starts no process."""
    try:
        _program()
    except OwlError as error:
        return error.message
    return None


def try_afresh() -> None:
    """Forgets what has worked, after a sandbox failed to start."""
    _worked.clear()


def wrap(line: str, access: Access, env: Mapping[str, str], cwd: Path, folder: Path) -> Wrapped:
    """`folder` is new and empty, and the caller deletes it afterwards. Raises `OwlError`."""
    program, own = _program(), folder / "own"
    own.mkdir()
    access = replace(access, writable=(*access.writable, own))
    # A proxy is out of reach, its address may hold a password, and it would take loopback's calls.
    env = {name: value for name, value in env.items() if not name.upper().endswith("_PROXY")}
    if _SYSTEM == "darwin":
        env |= private_caches(own, env, access.writable, is_offline=True)
        temporary, options = str(own), seatbelt.arguments(access)
    else:
        throwaway = _throwaway(program, access, env)
        env |= private_caches(own, env, [*access.writable, *throwaway], is_offline=True)
        (empty := folder / "empty").touch()
        temporary, options = "/tmp", bubblewrap.arguments(access, throwaway, env, empty)
        # Outside, these could load a library of the repository's into bubblewrap itself.
        for name in [name for name in env if name.startswith("LD_")]:
            options += ["--setenv", name, env.pop(name)]
        options += ["--chdir", str(real(cwd)), "--"]
    env |= dict.fromkeys(("TMPDIR", "TMP", "TEMP"), temporary)
    mark = folder / "started"
    return Wrapped((*_OUTSIDE, str(mark), program, *options, *_INSIDE, line), env, mark)


def _throwaway(program: str, access: Access, env: Mapping[str, str]) -> list[Path]:
    """The caches that this bubblewrap, kernel and file system can put an overlay on."""
    ruled = existing([*access.writable, *access.hidden])
    return [
        cache
        for cache in users_caches(env)
        if not is_within(cache, ruled)
        and not _failure(program, *bubblewrap.ISOLATION, *bubblewrap.overlays([cache]))
    ]


def _program() -> str:
    if _SYSTEM == "darwin":
        if failure := _failure(seatbelt.PROGRAM, "-p", seatbelt.BASE):
            raise OwlError(f"The sandbox for checks cannot start ({failure}).")
        return seatbelt.PROGRAM
    if _SYSTEM != "linux":
        raise OwlError("Checks can be sandboxed only on Linux and macOS.")
    if not (program := environment.find_program("bwrap")):
        raise OwlError(
            "The sandbox for checks needs bubblewrap. "
            "Install it (on Debian: sudo apt install bubblewrap)."
        )
    if failure := _failure(str(program), *bubblewrap.ISOLATION):
        raise OwlError(
            f"The sandbox for checks cannot start ({failure}). "
            "Let bubblewrap make user namespaces (Ubuntu needs an AppArmor profile for it)."
        )
    return str(program)


def _failure(*sandbox: str) -> str | None:
    if sandbox in _worked:
        return None
    try:
        done = subprocess.run(
            [*sandbox, "/bin/sh", "-c", ":"],
            env={},
            cwd="/",
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TRIAL_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return f"no answer in {_TRIAL_SECONDS} seconds"
    except OSError as error:
        return error.strerror
    if done.returncode:
        return first_line(done.stderr.decode(errors="replace")) or f"exit status {done.returncode}"
    _worked.add(sandbox)
    return None
