"""Codex's conversations: FOLDER/sessions/YEAR/MONTH/DAY/rollout-TIME-ID.jsonl."""

import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, compress
from pathlib import Path

from owl_desktop.agents.codex.driver import CodexDriver
from owl_desktop.agents.codex.options import for_gateway
from owl_desktop.agents.conversations import archive, skill
from owl_desktop.agents.conversations.archive import Row, Said
from owl_desktop.agents.driver import Identity, Invocation
from owl_desktop.agents.events import Node
from owl_desktop.agents.files import tool_folder
from owl_desktop.agents.short_process import run_errand
from owl_desktop.agents.text import decode_line
from owl_desktop.core.conversations.records import Conversation
from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_CONVERSATION_BYTES
from owl_desktop.core.text import first_line

_ID_CHARS = 36
_MOST_FORKS = 100
_DELETE_SECONDS = 30
# With these, Codex would keep the old permissions and instructions, or count the old tokens.
_STATE = ("session_meta", "turn_context", "world_state", "token_usage_record")
_STATE_EVENTS = ("thread_settings_applied",)
_OF_THE_ORIGINAL = ("history_base", "forked_from_id", "forked_from_ordinal_exclusive", "git")
_TOLD_AFRESH = ("<environment_context>", "# AGENTS.md instructions", "<user_instructions>")


class CodexArchive:
    driver = CodexDriver.name
    title = CodexDriver.title
    takes_key_by_hand = False
    settings = frozenset({".codex"})
    skill = skill.Skill(
        call=f"${skill.NAME}",
        conversation="$CODEX_THREAD_ID",
        wish="Their message says what they want.",
        beside=(("agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n"),),
    )

    def folder_of(self, identity: Identity, project_env: Mapping[str, str]) -> Path:
        return tool_folder(
            CodexDriver.variables.with_own_folder(identity, project_env), self.driver
        )

    def files(self, folder: Path) -> Iterable[Path]:
        places = ("sessions/*/*/*", "archived_sessions")
        return chain.from_iterable(folder.glob(f"{place}/rollout-*.jsonl") for place in places)

    def id_of(self, file: Path) -> str:
        return file.stem[-_ID_CHARS:]

    def locate(self, conversation: Conversation) -> Path | None:
        return archive.by_id(self, conversation)

    def cwd_of(self, file: Path) -> str:
        meta = _meta(file)
        return "" if meta["source"]["subagent"] else meta["cwd"].text

    def title_of(self, file: Path) -> str:
        return next((each.text for each in self.words(file) if each.by_user), "")

    def words(self, file: Path) -> Iterator[Said]:
        for row in chain.from_iterable(archive.read_nodes(*part) for part in self._parts(file)):
            event, item = row["payload"], row["payload"]["item"]
            if event["type"].text in ("user_message", "agent_message") and event["message"]:
                yield Said(event["type"].text == "user_message", event["message"].text)
            elif item["type"].text in ("UserMessage", "AgentMessage") and _text_of(item):
                yield Said(item["type"].text == "UserMessage", _text_of(item))

    def tokens(self, file: Path) -> int:
        last = 0.0
        for row in archive.read_nodes(file):
            last = row["payload"]["info"]["last_token_usage"]["input_tokens"].count or last
        return int(last)

    def copy(self, file: Path, to: Conversation, cwd: Path) -> None:
        first = next(archive.read_rows(file), {})
        if first.get("type") != "session_meta" or not isinstance(first.get("payload"), dict):
            raise OwlError(f"{file} does not begin as Codex's conversations do.")
        meta = {
            key: value for key, value in first["payload"].items() if key not in _OF_THE_ORIGINAL
        }
        meta |= {"id": to.id, "session_id": to.id, "cwd": str(cwd)}
        meta |= {"runtime_workspace_roots": [str(cwd)]}
        rows = chain([first | {"payload": meta}], _carried_over(self._history(file), to.id))
        if "ordinal" in first:
            rows = chain(row | {"ordinal": number} for number, row in enumerate(rows))
        name = time.strftime("sessions/%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S")
        archive.write_rows(Path(to.folder, f"{name}-{to.id}.jsonl"), rows)

    def _parts(self, file: Path) -> list[tuple[Path, float]]:
        """The files of a conversation as far back as they exist, each with how much of it counts.

        A fork holds only its own part, and says where in its parent's file the rest ends.
        """
        parts: list[tuple[Path, float]] = [(file, MAX_CONVERSATION_BYTES)]
        folder = file.parents[1 if file.parent.name == "archived_sessions" else 4]
        while len(parts) < _MOST_FORKS and (base := _meta(parts[0][0])["history_base"]):
            wanted = Conversation(driver=self.driver, id=base["thread_id"].text, folder=str(folder))
            if (parent := self.locate(wanted)) is None:
                break
            parts.insert(0, (parent, base["end_byte_offset"].count))
        return parts

    def _history(self, file: Path) -> Iterator[Row]:
        parts = self._parts(file)
        if _meta(parts[0][0])["history_base"]:
            raise OwlError(f"Codex no longer has the conversation that {file} was forked from.")
        archive.require_bounded(*(part for part, _ in parts))
        return chain.from_iterable(archive.read_rows(*part) for part in parts)

    def delete(self, identity: Identity, conversation: Conversation) -> None:
        """Codex does it, since its databases hold the conversation too."""
        if self.locate(conversation) is None:
            return
        env = CodexDriver.variables.signed_out(identity, {}) | {"CODEX_HOME": conversation.folder}
        argv = (
            str(CodexDriver.program.locate(identity.account)),
            "delete",
            "--force",
            conversation.id,
        )
        said: list[bytes] = []

        def keep(line: bytes) -> bool:
            said[:] = [line]
            return False

        status = run_errand(Invocation(argv, env), keep, _DELETE_SECONDS, threading.Event())
        if status != 0 and not self._has_fork(conversation):
            why = first_line(decode_line(b"".join(said))) or "no answer"
            raise OwlError(f"Codex did not delete the conversation {conversation.id} ({why}).")

    def _has_fork(self, conversation: Conversation) -> bool:
        """Only the user makes one, and it needs its parent, which Codex then keeps."""
        bases = (_meta(file)["history_base"] for file in self.files(Path(conversation.folder)))
        return any(base["thread_id"].text == conversation.id for base in bases)

    def by_hand(
        self, identity: Identity, project_env: Mapping[str, str], conversation: Conversation
    ) -> Invocation:
        env = CodexDriver.variables.by_hand(identity, project_env, self.driver, conversation.folder)
        # In Codex's shared server, the conversation could outlive the process that Owl follows.
        options = ("resume", "--no-daemon", *for_gateway(identity.account), conversation.id)
        return Invocation((str(CodexDriver.program.locate(identity.account)), *options), env)

    def id_in(self, event: Node) -> str:
        return event["thread_id"].text if event["type"].text == "thread.started" else ""

    def is_answer(self, event: Node) -> bool:
        return event["item"]["type"].text not in ("", "error")


def _meta(file: Path) -> Node:
    return next(archive.read_nodes(file), Node())["payload"]


def _text_of(item: Node) -> str:
    return "\n".join(part["text"].text for part in item["content"]).strip()


def _is_carried_over(item: Node) -> bool:
    role, text = item["role"].text, _text_of(item)
    is_owls_skill = text.startswith("<skill>") and skill.is_in(text)
    is_context = role == "user" and (is_owls_skill or text.startswith(_TOLD_AFRESH))
    return role != "developer" and not is_context


def _thin_summary(compacted: Row) -> None:
    """Codex would ignore the summary if these two lists differed in length."""
    kept = [_is_carried_over(item) for item in Node(compacted)["replacement_history"]]
    for key in ("replacement_history", "replacement_history_metadata"):
        if isinstance(compacted.get(key), list):
            compacted[key] = list(compress(compacted[key], kept))


def _carried_over(rows: Iterable[Row], new_id: str) -> Iterator[Row]:
    for row in rows:
        kind, payload = row.get("type"), row.get("payload")
        if not isinstance(payload, dict) or kind in _STATE or payload.get("type") in _STATE_EVENTS:
            continue
        if kind == "response_item" and not _is_carried_over(Node(payload)):
            continue
        if "thread_id" in payload:
            payload["thread_id"] = new_id
        if payload.get("type") == "token_count":  # Codex goes by the last to know when to compact
            payload["rate_limits"] = None
            for name, _ in Node(payload)["info"]["total_token_usage"].items():
                payload["info"]["total_token_usage"][name] = 0
        if kind == "compacted":
            _thin_summary(payload)
        yield row
