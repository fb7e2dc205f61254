"""What Owl and a warden say to each other. Both ends are the same Python, so marshal will do."""

import marshal
import os

MARKER_VARIABLE = "OWL_RUN_MARKER"

FREEZE = b"F"
THAW = b"T"

START = "start"  # with the arguments of `launch`
END = "end"  # with the seconds that processes get between being asked and being killed
MIND_LOCKS = "mind locks"  # with the git folder that the Run shares with the user
EXITED = "exited"  # with the command's exit status
ENDED = "ended"

CANNOT_RUN = 127  # the exit status that a shell would give

_HEADER_BYTES = 4


def cannot_run(program: str, cwd: str, error: Exception) -> bytes:
    """The output of a command that could not be started."""
    reason = getattr(error, "strerror", None) or error
    return os.fsencode(f"owl: cannot run {program} in {cwd}: {reason}\n")


def send(fd: int, kind: str, *details: object) -> None:
    body = marshal.dumps((kind, details))  # type: ignore[arg-type]
    unsent = len(body).to_bytes(_HEADER_BYTES) + body
    while unsent:
        unsent = unsent[os.write(fd, unsent) :]


def receive(fd: int) -> tuple:  # type: ignore[type-arg]
    """The next message's kind and details. Raises ConnectionError once the other end is gone."""
    size = int.from_bytes(_read(fd, _HEADER_BYTES))
    return tuple(marshal.loads(_read(fd, size)))


def _read(fd: int, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (more := os.read(fd, size - len(data))):
            raise ConnectionError
        data += more
    return data
