"""Starts Claude Code."""

import json
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.agents.answers import answering
from owl_desktop.agents.claude import permissions, read_only, user_settings
from owl_desktop.agents.claude.billing import ask_billing
from owl_desktop.agents.claude.kit import Kit
from owl_desktop.agents.claude.message import as_text, first_message
from owl_desktop.agents.claude.reader import ClaudeReader
from owl_desktop.agents.claude.servers import find_servers
from owl_desktop.agents.claude.taught import find_taught
from owl_desktop.agents.claude.transcript import tell
from owl_desktop.agents.driver import Assignment, Identity, Invocation, Reader, Transcript
from owl_desktop.agents.kit.servers import server_items
from owl_desktop.agents.kit.shelves import SKILLS_ARE_OFF
from owl_desktop.agents.probing import PROBE_PROMPT, take_turn
from owl_desktop.agents.programs import Program
from owl_desktop.agents.short_process import scratch_folder
from owl_desktop.agents.sign_in import Variables
from owl_desktop.agents.transcripts import EventTranscript
from owl_desktop.core import usage
from owl_desktop.core.accounts import Account, Billing, Probe, SignIn, Tool
from owl_desktop.core.errors import OwlError
from owl_desktop.core.inspections.forms import Form
from owl_desktop.core.kit import Item
from owl_desktop.core.projects import Project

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
_UNRECORDED = "--no-session-persistence"
# With no setting sources, a repository cannot start programs or send the token elsewhere.
_UNATTENDED = (
    *("--print", "--output-format=stream-json", "--verbose", _UNRECORDED),
    *("--setting-sources=", "--strict-mcp-config"),
    *("--permission-mode=acceptEdits", "--permission-prompts=none"),
)
_CHEAP = ("--tools=", "--disable-slash-commands", "--max-turns=1", "--system-prompt=Be brief.")
_PROBE_BUDGET_USD = 1
_OTHER_INSTRUCTIONS = (
    "Follow the repository's AGENTS.md, if it has one, and any CLAUDE.md or AGENTS.md in the "
    "folders where you work. Those are not loaded for you. Before you finish, stop whatever you "
    "started in the background."
)


class ClaudeDriver:
    name = _PROGRAM.name
    title = _PROGRAM.title
    program, variables = _PROGRAM, _VARIABLES
    sign_ins = tuple(SignIn)
    efforts: tuple[str, ...] = user_settings.EFFORTS
    models = ("opus", "sonnet", "haiku")  # names that always mean the newest of each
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
        chosen = user_settings.choices(identity, _VARIABLES.with_own_folder(identity, {}))
        effort = None if chosen.effort_by_model else chosen.effort
        return Tool(
            path=str(path),
            sandboxed=sandboxed,
            sandbox_problem=problem,
            can_probe=True,
            version=_PROGRAM.version(path, env),
            model=env.get("ANTHROPIC_MODEL") or chosen.model,
            effort=env.get("CLAUDE_CODE_EFFORT_LEVEL") or effort,
        )

    def login(self, identity: Identity) -> Invocation:
        env = _VARIABLES.for_login(identity)
        return Invocation((str(_PROGRAM.locate(identity.account)), "auth", "login"), env)

    def log_out(self, identity: Identity) -> None:
        _PROGRAM.log_out(identity.account, ("auth", "logout"), _VARIABLES.for_logout(identity))

    def look(
        self, identity: Identity, project_env: Mapping[str, str], cancelled: threading.Event
    ) -> Probe:
        return Probe(billing=_billing(identity, project_env, cancelled))

    def probe(self, identity: Identity, cancelled: threading.Event) -> Probe:
        account, billing = identity.account, _billing(identity, {}, cancelled)
        if usage.lacks_money_ceiling(account, billing):
            return Probe(billing=billing)
        # One retry, because that is when an expired login is renewed.
        env = _VARIABLES.signed_in(identity, {}) | {"CLAUDE_CODE_MAX_RETRIES": "1"}
        with scratch_folder() as folder:
            # It has every option of a Run, so that it finds a version that rejects one.
            argv = (
                *(str(_PROGRAM.locate(account)), *_UNATTENDED, *_CHEAP),
                *_files(folder, {"disableAllHooks": True}, "Reply in one word.", folder),
                *_choices("haiku", "low", _PROBE_BUDGET_USD),
            )
            invocation = Invocation(argv, env, PROBE_PROMPT.encode())
            probe = take_turn(invocation, ClaudeReader(account, billing), cancelled)
        return replace(probe, billing=billing)

    def invocation(self, assignment: Assignment) -> Invocation:
        if assignment.form:
            return _for_reading(assignment, assignment.form)
        env, hidden = _VARIABLES.for_agent(assignment), sorted(_VARIABLES.credentials)
        kit = Kit(assignment, env, hidden)
        message = first_message(assignment, kit.called)
        env |= message.env
        settings = permissions.settings(assignment, hidden, env, kit.rules)
        settings |= user_settings.choices(assignment.identity, env).settings
        limits = permissions.describe(assignment.project)
        instructions = "\n\n".join(
            (assignment.instructions, _OTHER_INSTRUCTIONS, kit.instructions, limits)
        )
        scratch = assignment.scratch
        argv = (
            str(_PROGRAM.locate(assignment.identity.account)),
            *_recording(_UNATTENDED, assignment),
            *kit.options,
            *message.options,
            *_files(scratch, settings, instructions, *assignment.folders),
            *_choices(assignment.model, assignment.effort, assignment.budget_usd),
        )
        # An added folder gives its CLAUDE.md, with imports and rules, but not its settings.
        env["CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD"] = "1"
        preamble = permissions.shell_preamble(assignment, hidden, env)
        env["CLAUDE_ENV_FILE"] = str(_write(scratch / "env.sh", preamble))
        masked = permissions.hidden_in_worktree(assignment, env)
        return Invocation(argv, env, message.stdin, masked, kit.given)

    def reader(self, assignment: Assignment) -> Reader:
        reader = ClaudeReader(assignment.identity.account, assignment.billing)
        return answering(reader, assignment.form, read_only.answer_in)

    def transcript(self) -> Transcript:
        return EventTranscript("type", tell)


def _for_reading(assignment: Assignment, form: Form) -> Invocation:
    env = _VARIABLES.for_agent(assignment) | read_only.VARIABLES
    settings = permissions.settings(assignment, sorted(_VARIABLES.credentials), env)
    settings |= user_settings.choices(assignment.identity, env).settings
    argv = (
        str(_PROGRAM.locate(assignment.identity.account)),
        *read_only.options(form),
        *_files(assignment.scratch, settings, assignment.instructions, *assignment.folders),
        *{f"--add-dir={each.path.parent}" for each in assignment.attached},
        *_choices(assignment.model, assignment.effort, assignment.budget_usd),
    )
    return Invocation(argv, env, as_text(assignment.prompt).encode(errors="replace"))


def list_kit(identity: Identity, project: Project) -> list[Item]:
    env = _VARIABLES.with_own_folder(identity, project.env)
    found = find_taught(identity, env, project)
    taught = (each if project.skills else each.without(SKILLS_ARE_OFF) for each in found)
    servers = server_items(find_servers(identity, env, project), project.mcp, with_others=True)
    return [*(each.item for each in taught), *servers]


def _billing(
    identity: Identity, project_env: Mapping[str, str], cancelled: threading.Event
) -> Billing:
    account = identity.account
    program, env = str(_PROGRAM.locate(account)), _VARIABLES.signed_in(identity, project_env)
    return usage.billing_of(account, ask_billing(program, env, cancelled))


def _files(scratch: Path, settings: object, instructions: str, *folders: Path) -> list[str]:
    return [
        f"--settings={_write(scratch / 'settings.json', json.dumps(settings))}",
        f"--append-system-prompt-file={_write(scratch / 'instructions.md', instructions)}",
        *(f"--add-dir={folder}" for folder in folders),
    ]


def _recording(options: Sequence[str], assignment: Assignment) -> list[str]:
    kept = [each for each in options if each != _UNRECORDED or not assignment.is_recorded]
    # Without the second, the conversation would keep the system prompt that it began with.
    resuming = [f"--resume={assignment.resumes}", "--system-prompt-snapshot=off"]
    return kept + resuming if assignment.resumes else kept


def _choices(model: str | None, effort: str | None, budget: float | None) -> list[str]:
    choices = {
        "--model": model,
        "--effort": (effort or "").casefold(),
        "--max-budget-usd": None if budget is None else f"{max(budget, 0.0001):.4f}",
    }
    return [f"{option}={value}" for option, value in choices.items() if value]


def _write(path: Path, text: str) -> Path:
    path.write_bytes(text.encode(errors="replace"))
    return path
