"""Starts Claude Code."""

import json
import threading
from collections.abc import Mapping
from pathlib import Path

from owl_desktop.agents.claude import permissions
from owl_desktop.agents.claude.reader import ClaudeReader
from owl_desktop.agents.claude.transcript import tell
from owl_desktop.agents.driver import Assignment, Identity, Invocation, Reader, Transcript
from owl_desktop.agents.probing import PROBE_PROMPT, take_turn
from owl_desktop.agents.programs import Program
from owl_desktop.agents.sign_in import Variables
from owl_desktop.agents.transcripts import EventTranscript
from owl_desktop.core.accounts import Account, Probe, SignIn, Tool
from owl_desktop.core.errors import OwlError

_MINUTE_MS = 60_000
_PROGRAM = Program(name="claude", title="Claude Code", npm_package="@anthropic-ai/claude-code")
_VARIABLES = Variables(
    secrets={SignIn.TOKEN: "CLAUDE_CODE_OAUTH_TOKEN", SignIn.API_KEY: "ANTHROPIC_API_KEY"},
    other_credentials=("ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_REFRESH_TOKEN"),
    home="CLAUDE_CONFIG_DIR",
    defaults={
        # About a minute of retries: enough for a network to come back after a wake.
        "CLAUDE_CODE_MAX_RETRIES": "7",
        # These count frozen time. A command that outlasts them goes on in the background.
        "BASH_DEFAULT_TIMEOUT_MS": str(30 * _MINUTE_MS),
        "BASH_MAX_TIMEOUT_MS": str(120 * _MINUTE_MS),
        "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
        "DISABLE_AUTOUPDATER": "1",
    },
)
# With no setting sources, a repository cannot start programs or send the token elsewhere.
_UNATTENDED = (
    *("--print", "--output-format=stream-json", "--verbose", "--no-session-persistence"),
    *("--setting-sources=", "--strict-mcp-config", "--disable-slash-commands"),
)
_CHEAP = ("--model=haiku", "--tools=", "--max-turns=1", "--system-prompt=Be brief.")
_OTHER_INSTRUCTIONS = (
    "Follow the repository's AGENTS.md, if it has one, and any CLAUDE.md or AGENTS.md in the "
    "folders where you work. Those are not loaded for you. Before you finish, stop whatever you "
    "started in the background."
)


class ClaudeDriver:
    name = _PROGRAM.name
    title = _PROGRAM.title
    sign_ins = tuple(SignIn)
    efforts: tuple[str, ...] = ("low", "medium", "high", "xhigh", "max")
    credential_variables = _VARIABLES.credentials
    placeholders: tuple[str, ...] = permissions.PLACEHOLDERS

    def check_account(self, account: Account) -> None:
        _PROGRAM.check_account(account)

    def find_tool(self, identity: Identity) -> Tool:
        env = _VARIABLES.signed_out(identity, {})
        try:
            path = _PROGRAM.locate_working(identity.account, env)
        except OwlError as error:
            return Tool(problem=error.message, remedy=error.remedy)
        problem = permissions.sandbox_problem(env)
        sandboxed = permissions.HAS_SANDBOX and not problem
        return Tool(path=str(path), sandboxed=sandboxed, sandbox_problem=problem, can_probe=True)

    def login(self, identity: Identity) -> Invocation:
        env = _VARIABLES.for_login(identity)
        return Invocation((str(_PROGRAM.locate(identity.account)), "auth", "login"), env)

    def probe(self, identity: Identity, cancelled: threading.Event) -> Probe:
        argv = (str(_PROGRAM.locate(identity.account)), *_UNATTENDED, *_CHEAP)
        # One retry, because that is when an expired login is renewed.
        env = _VARIABLES.signed_in(identity, {}) | {"CLAUDE_CODE_MAX_RETRIES": "1"}
        invocation = Invocation(argv, env, PROBE_PROMPT.encode())
        return take_turn(invocation, ClaudeReader(identity.account), cancelled)

    def invocation(self, assignment: Assignment) -> Invocation:
        env = _VARIABLES.for_agent(assignment)
        hidden = sorted(_VARIABLES.credentials)
        settings = permissions.settings(assignment, hidden, _login_file(env))
        limits = permissions.describe(assignment.project)
        instructions = "\n\n".join((assignment.instructions, _OTHER_INSTRUCTIONS, limits))
        scratch = assignment.scratch
        argv = (
            str(_PROGRAM.locate(assignment.identity.account)),
            *_UNATTENDED,
            *("--permission-mode=acceptEdits", "--permission-prompts=none"),
            f"--tools={','.join(permissions.TOOLS)}",
            f"--settings={_write(scratch / 'settings.json', json.dumps(settings))}",
            f"--append-system-prompt-file={_write(scratch / 'instructions.md', instructions)}",
            *(f"--add-dir={folder}" for folder in assignment.folders),
            *_choices(assignment),
        )
        # An added folder gives its CLAUDE.md, with imports and rules, but not its settings.
        env["CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"] = "1"
        # Its shell reads this before each command, in the sandbox or not.
        env["CLAUDE_ENV_FILE"] = str(_write(scratch / "env.sh", f"unset {' '.join(hidden)}\n"))
        return Invocation(argv, env, _as_text(assignment.prompt).encode(errors="replace"))

    def reader(self, assignment: Assignment) -> Reader:
        return ClaudeReader(assignment.identity.account)

    def transcript(self) -> Transcript:
        return EventTranscript("type", tell)


def _choices(assignment: Assignment) -> list[str]:
    budget = assignment.budget_usd
    choices = {
        "--model": assignment.model,
        "--effort": (assignment.effort or "").casefold(),
        "--max-budget-usd": None if budget is None else f"{max(budget, 0.0001):.4f}",
    }
    return [f"{option}={value}" for option, value in choices.items() if value]


def _as_text(prompt: str) -> str:
    """A leading slash would name one of Claude Code's own commands."""
    return f"The task:\n\n{prompt}" if prompt.lstrip().startswith("/") else prompt


def _login_file(env: Mapping[str, str]) -> Path:
    return Path(env.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / ".credentials.json"


def _write(path: Path, text: str) -> Path:
    path.write_bytes(text.encode(errors="replace"))
    return path
