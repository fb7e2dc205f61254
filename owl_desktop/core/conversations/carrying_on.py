"""Which conversation a Run carries on, and which one the user takes back."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from owl_desktop.core.conversations.records import Beginning, Conversation, Handover
from owl_desktop.core.jobs import Job
from owl_desktop.core.runs import Outcome, Run

# Every request of a resumed conversation carries all of it. A fresh one has to read the code
# again, and is taken to have grown to this size by the time that it knows where the work stands.
FRESH_START_TOKENS = 60_000
# With no handoff, a fresh one must repeat all the work. But past this size the tool would soon
# have to summarise the conversation, which loses as much.
MAX_RESUMED_TOKENS = 150_000


class Source(NamedTuple):
    conversation: Conversation
    began: Beginning


def is_cheaper_to_resume(tokens: int, *, has_handoff: bool) -> bool:
    """`tokens` is the size of the conversation at its last request."""
    return 0 < tokens <= (FRESH_START_TOKENS if has_handoff else MAX_RESUMED_TOKENS)


def sources(
    job: Job, earlier: Sequence[Run], tokens_of: Callable[[Conversation], int]
) -> Iterator[Source]:
    """What the next Run tries to carry on, the best first. After these it starts afresh."""
    handover, last = job.handover or Handover(), _last_with_conversation(earlier)
    if taken := _taken_back_since(handover, last):
        yield Source(taken, Beginning.TAKEN_BACK)
    if last and last.conversation:
        own = last.conversation.conversation
        # The prompt of a Job that was handed over may say no more than “Carry on”.
        if handover.conversation or _is_worth_resuming(last, tokens_of):
            yield Source(own, Beginning.RESUMED)
    if handover.conversation:
        yield Source(handover.conversation, Beginning.HANDED_OVER)


def to_take_back(job: Job, runs: Sequence[Run]) -> Iterator[Source]:
    """The Job's latest conversation, and then the one before that, in case it is gone."""
    last = _last_with_conversation(runs)
    if taken := _taken_back_since(job.handover or Handover(), last):
        yield Source(taken, Beginning.TAKEN_BACK)
    if last and last.conversation:
        yield Source(last.conversation.conversation, Beginning.RESUMED)


def _last_with_conversation(runs: Sequence[Run]) -> Run | None:
    return next((run for run in reversed(runs) if run.conversation), None)


def _taken_back_since(handover: Handover, last: Run | None) -> Conversation | None:
    return None if last and last.number > handover.taken_after_run else handover.taken_back


def _is_worth_resuming(run: Run, tokens_of: Callable[[Conversation], int]) -> bool:
    """After a failure or a review, a fresh look is worth more than the old conversation."""
    ending, own = run.ending, run.conversation
    if not (ending and own) or ending.cause.outcome is not Outcome.INTERRUPTED:
        return False
    if ending.resume_at_checks or ending.mending:  # its Agent had finished, or its work was undone
        return False
    return is_cheaper_to_resume(tokens_of(own.conversation), has_handoff=bool(ending.handoff))
