"""What was said of a Job's pull request. Anyone may have written it."""

from collections.abc import Collection
from typing import NamedTuple

from owl_desktop.core.digests import digest
from owl_desktop.core.limits import MAX_HOST_NOTE_CHARS, MAX_HOST_NOTES
from owl_desktop.core.text import counted, first_line, printable


class HostNote(NamedTuple):
    source: str  # the same for as long as the comment is not edited
    text: str


class Feedback(NamedTuple):
    url: str
    notes: tuple[HostNote, ...]


def host_note(host_id: str, heading: str, body: str) -> HostNote:
    text = printable(body).strip()
    if len(text) > MAX_HOST_NOTE_CHARS:
        text = text[:MAX_HOST_NOTE_CHARS] + "… (cut short)"
    heading = first_line(heading, 400)
    return HostNote(digest(host_id, body), f"{heading}:\n{text}" if text else heading)


def notes_to_queue(feedback: Feedback, queued: Collection[str]) -> tuple[list[HostNote], str]:
    """With a sentence that says so. `queued` has the sources of the Job's earlier ones."""
    new = [note for note in feedback.notes if note.source not in queued]
    if not new:
        return [], "Its pull request has no new comment or failed check."
    taken, left = new[:MAX_HOST_NOTES], len(new) - MAX_HOST_NOTES
    said = f"Queued {counted(len(taken), 'note')} from its pull request for its next Run."
    return taken, f"{said} The next reading brings {left:,} more." if left > 0 else said
