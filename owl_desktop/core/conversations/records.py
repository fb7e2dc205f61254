"""A conversation, and what the user has handed over with a Job."""

from enum import StrEnum

from owl_desktop.core.record import Record


class Conversation(Record, frozen=True, kw_only=True):
    """One that a coding tool has recorded."""

    driver: str
    id: str
    folder: str  # the tool's own, or one of Owl's that is laid out in the same way


class Beginning(StrEnum):
    """What a Run's conversation started from."""

    AFRESH = "afresh"
    HANDED_OVER = "handed_over"
    TAKEN_BACK = "taken_back"  # what the user made of the Job's conversation by hand
    RESUMED = "resumed"  # an earlier Run's
    QUOTED = "quoted"  # only the words of the user's, since the tool could not load it


class RunConversation(Record, frozen=True):
    """Always Owl's own: a Run that carries another on works in a copy."""

    conversation: Conversation
    began: Beginning = Beginning.AFRESH
    source: str | None = None  # the id of the one that it carries on


class Uncommitted(Record, frozen=True, kw_only=True):
    """What the user's checkout held, as one commit on top of the checkout's own."""

    ref: str  # keeps the commit from git's gc
    fork: str
    head: str
    files: int

    @property
    def replaced_ref(self) -> str:
        """Keeps the files that the Job's merge replaced in the checkout, for undoing that."""
        return f"{self.ref}-replaced"


class Handover(Record, frozen=True, kw_only=True):
    """What a Job has from the user, besides its prompt."""

    conversation: Conversation | None = None  # Owl's copy, made when the Job was added
    title: str = ""  # of that conversation
    uncommitted: Uncommitted | None = None
    left_out: tuple[str, ...] = ()  # the uncommitted files that did not come along
    taken_back: Conversation | None = None  # the user's own, so Owl never deletes it
    taken_after_run: int = 0


class ProcessId(Record, frozen=True):
    pid: int
    started: float  # tells it from a later process with the same pid


class Talk(Record, frozen=True):
    """The user is at work in a Job's conversation, for as long as one of the processes lives."""

    job_id: int
    processes: tuple[ProcessId, ...]
