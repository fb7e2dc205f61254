"""The rules for comments on lines."""

import re
from collections.abc import Iterable, Sequence

from owl_desktop.core import remedies
from owl_desktop.core.errors import UNSENT_COMMENTS, OwlError
from owl_desktop.core.jobs import FINISHED, Job, JobState
from owl_desktop.core.limits import (
    MAX_COMMENT_CHARS,
    MAX_COMMENTED_CHARS,
    MAX_COMMENTED_LINES,
    MAX_DRAFTS,
)
from owl_desktop.core.review.records import Comment, Lines, Review
from owl_desktop.core.runs import Cause, Run
from owl_desktop.core.text import counted, first_line

_PLACE = re.compile(r"(?P<path>.+):(?P<first>[0-9]{1,9})(?:-(?P<last>[0-9]{1,9}))?", re.DOTALL)


def parse_lines(text: str) -> Lines | None:
    """Reads PATH:LINE or PATH:FIRST-LAST."""
    found = _PLACE.fullmatch(text)
    return found and Lines(found["path"], int(found["first"]), int(found["last"] or found["first"]))


def checked_text(text: str) -> str:
    if "\0" in text:
        raise OwlError("The comment is not text: it holds a NUL character.", field="text")
    if not first_line(text):
        raise OwlError("The comment is empty. Say what should change.", field="text")
    if len(text) > MAX_COMMENT_CHARS:
        message = f"The comment has {len(text):,} characters, and may have {MAX_COMMENT_CHARS:,}."
        raise OwlError(message, field="text")
    return text.strip("\n").rstrip()


def require_room(job: Job) -> None:
    if job.state in FINISHED:
        was, undo = ("accepted", "Reopen") if job.state is JobState.DONE else ("dropped", "Restore")
        raise OwlError(f"#{job.id} was {was}. {undo} it to comment on it.")
    if job.drafts >= MAX_DRAFTS:
        raise OwlError(f"#{job.id} has {MAX_DRAFTS} draft comments, the limit. Send them first.")


def code_at(place: Lines, lines: Sequence[str]) -> str:
    """The lines that a comment is on, taken from those of the whole file."""
    if not 1 <= place.first <= place.last:
        raise OwlError("Lines count from 1, and a range names its first line first.", field="line")
    if place.last > len(lines):
        has = counted(len(lines), "line")
        raise OwlError(f"{place.path} has {has}, so it has no line {place.last}.", field="line")
    if place.last - place.first >= MAX_COMMENTED_LINES:
        raise OwlError(f"A comment can cover at most {MAX_COMMENTED_LINES} lines.", field="line")
    code = "\n".join(lines[place.first - 1 : place.last])
    return code if len(code) <= MAX_COMMENTED_CHARS else code[: MAX_COMMENTED_CHARS - 1] + "…"


def counts_as_review(job: Job) -> bool:
    """Whether sending a Job back says that the user has seen its work.

    Answering a question does not, or the second look would hide code that nobody has read.
    """
    return job.state is JobState.REVIEW or job.drafts > 0


def unanswered(
    comments: Iterable[Comment], reviews: Iterable[Review], runs: Iterable[Run]
) -> tuple[Comment, ...]:
    """Those that were sent since a Run last brought the Job to review."""
    reached = (Cause.PASSED, Cause.NO_CHANGES)
    last = max(
        (run.number for run in runs if run.ending and run.ending.cause in reached), default=0
    )
    still_open = {review.id for review in reviews if review.run_number >= last}
    return tuple(each for each in comments if each.review_id in still_open)


def require_no_drafts(job: Job) -> None:
    """Landing every ready Job leaves one that the user is still commenting on."""
    if job.drafts:
        text = f"It has {counted(job.drafts, 'draft comment')} that you have not sent."
        raise OwlError(text, code=UNSENT_COMMENTS, remedy=remedies.show_job(job.id))


def unsent(drafts: int) -> str:
    """What is said of a Job that is accepted with drafts."""
    stays = "was not sent, and stays" if drafts == 1 else "were not sent, and stay"
    return f"{counted(drafts, 'draft comment')} {stays} with the Job."
