"""Claude Code's conversations: FOLDER/projects/STARTING-FOLDER/ID.jsonl."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from owl_desktop.agents.claude.driver import ClaudeDriver
from owl_desktop.agents.conversations import archive, skill
from owl_desktop.agents.conversations.archive import Row, Said
from owl_desktop.agents.driver import Identity, Invocation
from owl_desktop.agents.events import Node
from owl_desktop.agents.files import tool_folder
from owl_desktop.core.conversations.records import Conversation
from owl_desktop.system.folders import delete_folder

_ID = "????????-????-????-????-????????????"
_LONGEST_FOLDER_NAME_CHARS = 200
# Rows with no id of their own are state: the cost, the permission mode, a worktree to return to,
# and backups with which a rewind would write to the user's checkout. Only these are part of it.
_KEPT_STATE = ("last-prompt", "summary")
_STANDING_INSTRUCTIONS = ("prompt_snapshot", "sandbox_instructions")
_LINKS = ("parentUuid", "logicalParentUuid", "leafUuid")
_INPUT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
_COMMAND = re.compile(r"<command-name>(.*?)</command-name>(?:.*<command-args>(.*?)</c)?", re.S)
_NOT_TYPED = ("<local-command-", "<bash-", "<task-notification", "<system-reminder", "[Request int")
_FOLDERS_BY_ID = ("session-env", "file-history", "tasks")


class ClaudeArchive:
    driver = ClaudeDriver.name
    title = ClaudeDriver.title
    takes_key_by_hand = True
    settings = frozenset({".claude", ".mcp.json"})
    skill = skill.Skill(
        call=f"/{skill.NAME}",
        conversation="${CLAUDE_SESSION_ID}",
        wish="They said: $ARGUMENTS",
        front="argument-hint: what is left to do\ndisable-model-invocation: true\n",
    )

    def folder_of(self, identity: Identity, project_env: Mapping[str, str]) -> Path:
        return tool_folder(
            ClaudeDriver.variables.with_own_folder(identity, project_env), self.driver
        )

    def files(self, folder: Path) -> Iterable[Path]:
        return folder.glob(f"projects/*/{_ID}.jsonl")

    def id_of(self, file: Path) -> str:
        return file.stem

    def locate(self, conversation: Conversation) -> Path | None:
        return archive.by_id(self, conversation)

    def cwd_of(self, file: Path) -> str:
        return next((row["cwd"].text for row in archive.read_nodes(file) if row["cwd"].text), "")

    def title_of(self, file: Path) -> str:
        """The first message, or else the first command, since many begin with one like /clear."""
        command = ""
        for text in (each.text for each in self.words(file) if each.by_user):
            if not text.startswith("/"):
                return text
            command = command or text
        return command

    def words(self, file: Path) -> Iterator[Said]:
        for row in archive.read_nodes(file):
            is_aside = row["isMeta"] or row["isSidechain"]
            if row["type"].text in ("user", "assistant") and not is_aside:
                text = _text_of(row)
                if typed := _COMMAND.search(text) if text.startswith("<command-") else None:
                    text = " ".join(filter(None, typed.groups()))
                if text and not text.startswith(_NOT_TYPED):
                    yield Said(row["type"].text == "user", text)

    def tokens(self, file: Path) -> int:
        last = 0.0
        for row in archive.read_nodes(file):
            if not row["isSidechain"]:
                last = sum(row["message"]["usage"][name].count for name in _INPUT_TOKENS) or last
        return int(last)

    def copy(self, file: Path, to: Conversation, cwd: Path) -> None:
        archive.require_bounded(file)
        name = re.sub("[^A-Za-z0-9]", "-", str(cwd))[:_LONGEST_FOLDER_NAME_CHARS]
        rows = _carried_over(archive.read_rows(file), to.id, cwd)
        archive.write_rows(Path(to.folder, "projects", name, f"{to.id}.jsonl"), rows)

    def delete(self, identity: Identity, conversation: Conversation) -> None:
        if file := self.locate(conversation):
            for parent in (file.parent, *(Path(conversation.folder, n) for n in _FOLDERS_BY_ID)):
                delete_folder(parent / file.stem)
            file.unlink()
            with suppress(OSError):  # it holds others
                file.parent.rmdir()

    def by_hand(
        self, identity: Identity, project_env: Mapping[str, str], conversation: Conversation
    ) -> Invocation:
        env = ClaudeDriver.variables.by_hand(
            identity, project_env, self.driver, conversation.folder
        )
        program = str(ClaudeDriver.program.locate(identity.account))
        return Invocation((program, f"--resume={conversation.id}"), env)

    def id_in(self, event: Node) -> str:
        return event["session_id"].text if event["subtype"].text == "init" else ""

    def is_answer(self, event: Node) -> bool:
        return event["type"].text == "assistant" and not event["error"]


def _text_of(row: Node) -> str:
    content = row["message"]["content"]
    return (content.text or "\n".join(block["text"].text for block in content)).strip()


def _carried_over(rows: Iterable[Row], new_id: str, cwd: Path) -> Iterator[Row]:
    """Each row names the one before it, so the chain is closed where one is left out."""
    stand_ins: dict[str, object] = {}
    for row in rows:
        node = Node(row)
        row.update(
            {key: stand_ins[node[key].text] for key in _LINKS if node[key].text in stand_ins}
        )
        is_owls_skill = node["isMeta"] and skill.is_in(_text_of(node))
        if not node["uuid"].text:
            if node["type"].text in _KEPT_STATE:
                yield row | {"sessionId": new_id}
        elif is_owls_skill or node["attachment"]["type"].text in _STANDING_INSTRUCTIONS:
            stand_ins[node["uuid"].text] = row.get("parentUuid")
        else:
            row.pop("permissionMode", None)
            yield row | {"sessionId": new_id, "cwd": str(cwd)}
