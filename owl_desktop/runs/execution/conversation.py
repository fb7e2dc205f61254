"""Starts a Run's Agent in the conversation that it should carry on, or else in a fresh one."""

import logging
import tempfile
import uuid
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.agents.conversations.archive import Archive
from owl_desktop.agents.conversations.registry import archive_of
from owl_desktop.agents.driver import Assignment, Failed, Finished
from owl_desktop.agents.events import parse
from owl_desktop.core.conversations.carrying_on import Source, sources
from owl_desktop.core.conversations.records import Beginning, Conversation, RunConversation
from owl_desktop.core.errors import OwlError, describe_os_error
from owl_desktop.core.runs import Cause
from owl_desktop.core.text import first_line, printable
from owl_desktop.runs.execution.attached import for_conversation
from owl_desktop.runs.execution.attempt import Attempt
from owl_desktop.runs.execution.briefing import about_conversation
from owl_desktop.runs.execution.control import EndedError
from owl_desktop.runs.execution.output import storable
from owl_desktop.runs.orders import ConversationBegan

_log = logging.getLogger(__name__)
_MOST_QUOTED_CHARS = 60_000

# Runs an Agent to its end, and passes on each line that it prints.
Work = Callable[[Assignment, Callable[[bytes], None]], Finished | Failed]


class _NotLoadedError(Exception):
    """The tool failed before the model answered, so trying again has cost nothing."""


def converse(attempt: Attempt, assignment: Assignment, work: Work) -> Finished | Failed:
    """Every try is within the one Run, so a conversation that cannot be resumed costs no TTL."""
    conversing = _Conversing(attempt, assignment, work)
    order = attempt.order
    for source in sources(order.job, order.earlier_runs, _tokens_of):
        try:
            return conversing.carry_on(source)
        except _NotLoadedError as error:
            why = first_line(storable(str(error), attempt.identity.secret), 300)
            remark = f"The conversation {source.conversation.id} could not be carried on: {why}"
            attempt.commands.remarks.append(remark)
    return conversing.start_afresh()


class _Conversing:
    def __init__(self, attempt: Attempt, assignment: Assignment, work: Work) -> None:
        order, paths = attempt.order, attempt.tools.paths
        self._attempt, self._assignment, self._work = attempt, assignment, work
        self._archive = archive_of(order.account.driver)
        self._log = paths.agent_log(order.job.id, order.run.number)
        self._briefing = paths.briefing(order.job.id, order.run.number)
        self._told = self._briefing.read_bytes()
        self._has_answer = False

    def carry_on(self, source: Source) -> Finished | Failed:
        archive = self._archive
        if archive is None or archive.driver != source.conversation.driver:
            raise _NotLoadedError("the Job's Account now uses another tool.")
        if (file := archive.locate(source.conversation)) is None:
            raise _NotLoadedError("its file is gone.")
        copy = self._conversation(archive, str(uuid.uuid4()))
        began = ConversationBegan(RunConversation(copy, source.began, source.conversation.id))
        self._attempt.reporter.record(began)  # first, or a crash could leave a copy of nobody's
        try:
            self._copy(archive, file, copy)
            return self._resume(archive, copy, source.began)
        except _NotLoadedError:
            self._discard(archive, copy)
            raise

    def start_afresh(self) -> Finished | Failed:
        handover = self._attempt.order.job.handover
        given = handover.conversation if handover else None
        began = Beginning.QUOTED if given else Beginning.AFRESH
        assignment = self._briefed(began, _last_words(given) if given else "")
        archive, source, is_known = self._archive, given.id if given else None, False

        def overhear(line: bytes) -> None:
            nonlocal is_known
            if archive and not is_known and (found := archive.id_in(parse(line))):
                own = RunConversation(self._conversation(archive, found), began, source)
                self._attempt.reporter.tell(ConversationBegan(own))
                is_known = True

        return self._work(assignment, overhear)

    def _conversation(self, archive: Archive, its_id: str) -> Conversation:
        folder = archive.folder_of(self._attempt.identity, self._attempt.order.project.env)
        return Conversation(driver=archive.driver, id=its_id, folder=str(folder))

    def _copy(self, archive: Archive, file: Path, copy: Conversation) -> None:
        try:
            archive.copy(file, copy, self._assignment.folders[-1])
        except OSError as error:
            raise _NotLoadedError(describe_os_error(error)) from error
        except OwlError as error:
            raise _NotLoadedError(error.message) from error

    def _resume(self, archive: Archive, copy: Conversation, began: Beginning) -> Finished | Failed:
        def overhear(line: bytes) -> None:
            self._has_answer = self._has_answer or archive.is_answer(parse(line))

        assignment = replace(self._briefed(began), resumes=copy.id)
        if file := archive.locate(copy):
            assignment = replace(assignment, attached=for_conversation(assignment.attached, file))
        try:
            verdict = self._work(assignment, overhear)
        except EndedError as error:
            if error.cause is Cause.INCOMPATIBLE:  # this version may take all but those options
                raise _NotLoadedError(error.detail) from error
            raise
        if isinstance(verdict, Failed) and not self._has_answer:
            raise _NotLoadedError(" ".join(verdict.detail.split()))
        return verdict

    def _briefed(self, began: Beginning, quoted: str = "") -> Assignment:
        about = about_conversation(began, quoted)
        self._briefing.write_bytes(self._told + (f"\n{about}\n".encode() if about else b""))
        return replace(
            self._assignment,
            prompt="\n\n".join(filter(None, [self._assignment.prompt, about])),
            scratch=Path(tempfile.mkdtemp(dir=self._assignment.scratch)),
            is_recorded=True,
        )

    def _discard(self, archive: Archive, copy: Conversation) -> None:
        with suppress(OSError):
            self._log.replace(self._log.with_name("not-resumed.log"))
        try:
            archive.delete(self._attempt.identity, copy)
        except (OSError, OwlError) as error:
            _log.warning("the conversation %s stays: %s", copy.id, error)
        self._attempt.reporter.tell(ConversationBegan(None))


def _tokens_of(conversation: Conversation) -> int:
    archive = archive_of(conversation.driver)
    file = archive.locate(conversation) if archive else None
    return archive.tokens(file) if archive and file else 0


def _last_words(conversation: Conversation) -> str:
    """The end of what the user and the model said, without the tools' calls and results."""
    archive = archive_of(conversation.driver)
    file = archive.locate(conversation) if archive else None
    said: deque[str] = deque()
    chars = 0
    for by_user, text in archive.words(file) if archive and file else ():
        said.append(f"{'User' if by_user else 'Agent'}: {text[: _MOST_QUOTED_CHARS // 2]}")
        chars += len(said[-1])
        while chars > _MOST_QUOTED_CHARS:
            chars -= len(said.popleft())
    return printable("\n\n".join(said))
