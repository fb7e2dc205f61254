"""Commands on conversations: finding the user's, taking a Job's back, and the tools' skill."""

from datetime import datetime
from enum import StrEnum

from owl_desktop.control.command import Command, Done, Query
from owl_desktop.core.accounts import Account
from owl_desktop.core.conversations.records import (
    Beginning,
    Conversation,
    Handover,
    RunConversation,
)
from owl_desktop.core.record import Record
from owl_desktop.core.text import counted, name_paths

LAST = "last"  # stands for the id of the Project's most recent conversation
_BEGINNINGS = {
    Beginning.AFRESH: "a fresh conversation",
    Beginning.HANDED_OVER: "the conversation that you handed over",
    Beginning.TAKEN_BACK: "the conversation as you left it by hand",
    Beginning.RESUMED: "the conversation of an earlier Run",
    Beginning.QUOTED: "a fresh conversation, with the words of yours",
}


class HandoverOptions(Record, frozen=True, kw_only=True):
    conversation: str | None = None  # an id, the start of one, or `LAST`
    with_changes: bool = False
    cwd: str | None = None  # the user may be in a worktree of their own
    tool_folders: dict[str, str] = {}  # the user's CLAUDE_CONFIG_DIR and CODEX_HOME


class HandoverView(Record, frozen=True, kw_only=True):
    conversation: str | None
    title: str  # of the conversation
    files: int  # the uncommitted ones that came along
    left_out: tuple[str, ...]

    @classmethod
    def of(cls, handover: Handover | None) -> "HandoverView | None":
        if not handover or not (handover.conversation or handover.uncommitted or handover.left_out):
            return None
        return cls(
            conversation=handover.conversation.id if handover.conversation else None,
            title=handover.title,
            files=handover.uncommitted.files if handover.uncommitted else 0,
            left_out=handover.left_out,
        )

    @property
    def text(self) -> str:
        """For people."""
        parts = [f"the conversation “{self.title}”"] if self.conversation else []
        parts += [counted(self.files, "uncommitted file")] if self.files else []
        left_out = f", without {name_paths(self.left_out)}" if self.left_out else ""
        return (" and ".join(parts) or "your checkout") + left_out


class RunConversationView(Record, frozen=True, kw_only=True):
    id: str
    began: Beginning
    source: str | None  # the id of the one that it carries on

    @classmethod
    def of(cls, own: RunConversation | None) -> "RunConversationView | None":
        return cls(id=own.conversation.id, began=own.began, source=own.source) if own else None

    @property
    def text(self) -> str:
        """For people."""
        return _BEGINNINGS[self.began]


class ConversationView(Record, frozen=True, kw_only=True):
    id: str
    title: str
    folder: str  # where it was begun
    changed_at: datetime


class ListConversations(Query[tuple[ConversationView, ...]], frozen=True, kw_only=True):
    """The user's own in a Project's checkout, with the tool of its Account. Newest first."""

    project: str | None = None
    cwd: str | None = None
    tool_folders: dict[str, str] = {}


class TalkView(Record, frozen=True, kw_only=True):
    """What it takes to start the tool. The caller reads the Account's secret itself."""

    account: Account
    conversation: Conversation
    folder: str
    env: dict[str, str]  # the Project's
    warnings: tuple[str, ...]  # for the user to agree to first


class BeginTalk(Query[TalkView], frozen=True):
    """Holds the Job for as long as that process lives. The same process may ask again."""

    id: int
    pid: int


class FollowTalk(Query[None], frozen=True):
    """Adds the tool's process to the talk that `pid` began, in case that one dies first."""

    id: int
    pid: int
    tool_pid: int


class EndTalk(Query[None], frozen=True):
    id: int
    pid: int


class OpenTalk(Query[Done], frozen=True):
    """Opens a terminal that runs `owl jobs talk`."""

    id: int


class SkillState(StrEnum):
    ABSENT = "absent"
    INSTALLED = "installed"
    FOREIGN = "foreign"  # one of that name that Owl did not write, or that was edited since


class SkillView(Record, frozen=True, kw_only=True):
    driver: str
    title: str  # the tool's name, for people
    call: str  # what the user types in the tool
    state: SkillState
    files: tuple[str, ...]
    changed: bool = False  # only in the reply to `Integrate`


class ListSkills(Query[tuple[SkillView, ...]], frozen=True):
    """Owl's own skill, for each tool that can have it."""


class Integrate(Command[SkillView], frozen=True, kw_only=True):
    driver: str
    remove: bool = False
    tool_folders: dict[str, str] = {}
