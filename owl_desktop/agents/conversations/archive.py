"""What Owl asks of a tool's record of its conversations. Both tools keep a file of JSON lines."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from owl_desktop.agents.conversations.skill import Skill
from owl_desktop.agents.driver import Identity, Invocation
from owl_desktop.agents.events import Node
from owl_desktop.agents.text import decode_line
from owl_desktop.core.conversations.records import Conversation
from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_CONVERSATION_BYTES, MIB
from owl_desktop.system.folders import make_private_folder

Row = dict[str, Any]


class Said(NamedTuple):
    by_user: bool
    text: str


class Archive(Protocol):
    """A Driver without one starts every Run afresh. Any of these may block."""

    driver: str
    title: str
    skill: Skill
    takes_key_by_hand: bool  # or else it ignores an API key in a terminal
    settings: frozenset[str]  # the files and folders of a repository that configure the tool

    def folder_of(self, identity: Identity, project_env: Mapping[str, str]) -> Path:
        """Where the tool keeps an Account's conversations."""

    def files(self, folder: Path) -> Iterable[Path]: ...

    def id_of(self, file: Path) -> str: ...

    def locate(self, conversation: Conversation) -> Path | None: ...

    def cwd_of(self, file: Path) -> str:
        """Where it was begun. Empty for a subagent's, or if the file does not say."""

    def title_of(self, file: Path) -> str:
        """Empty if the user said nothing."""

    def words(self, file: Path) -> Iterator[Said]: ...

    def tokens(self, file: Path) -> int:
        """The size of its last request, or 0 if the model never answered."""

    def copy(self, file: Path, to: Conversation, cwd: Path) -> None:
        """Writes a conversation that stands alone, and goes on in `cwd`.

        It has what was said and done. It lacks the cost so far, the permissions and the standing
        instructions, so that whoever resumes it has their own.
        """

    def delete(self, identity: Identity, conversation: Conversation) -> None:
        """Raises `OwlError` or `OSError`."""

    def by_hand(
        self, identity: Identity, project_env: Mapping[str, str], conversation: Conversation
    ) -> Invocation:
        """Resumes it in the user's terminal."""

    def id_in(self, event: Node) -> str:
        """The id of an Agent's conversation, if that event of its stream tells it."""

    def is_answer(self, event: Node) -> bool:
        """Whether that event of an Agent's stream comes from the model."""


def read_rows(file: Path, most_bytes: float = MAX_CONVERSATION_BYTES) -> Iterator[Row]:
    """Skips a line that is no JSON object, as the last is while the tool is writing it."""
    with file.open("rb") as source:
        while most_bytes > 0 and (line := source.readline(int(most_bytes))):
            most_bytes -= len(line)
            try:
                row = json.loads(decode_line(line).removeprefix("\ufeff"))
            except (ValueError, RecursionError):
                continue
            if isinstance(row, dict):
                yield row


def read_nodes(file: Path, most_bytes: float = MAX_CONVERSATION_BYTES) -> Iterator[Node]:
    """A file that cannot be read has none."""
    with suppress(OSError):
        yield from map(Node, read_rows(file, most_bytes))


def require_bounded(*files: Path) -> None:
    if sum(file.stat().st_size for file in files) > MAX_CONVERSATION_BYTES:
        limit = MAX_CONVERSATION_BYTES // MIB
        raise OwlError(f"{files[-1]} is over {limit} MiB, the limit for a conversation.")


def write_rows(file: Path, rows: Iterable[Row]) -> None:
    """The tool never finds half a file, and no other user can read it."""
    make_private_folder(file.parent)
    partial = file.with_suffix(".partial")
    try:
        partial.touch(0o600)
        with partial.open("wb") as sink:
            sink.writelines(json.dumps(row, separators=(",", ":")).encode() + b"\n" for row in rows)
        partial.replace(file)
    finally:
        partial.unlink(missing_ok=True)


def by_id(archive: Archive, conversation: Conversation) -> Path | None:
    files = archive.files(Path(conversation.folder))
    return next((file for file in files if archive.id_of(file) == conversation.id), None)
