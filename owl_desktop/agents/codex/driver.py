"""Starts Codex."""

import threading
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.agents.codex import options
from owl_desktop.agents.codex.reader import CodexReader
from owl_desktop.agents.codex.transcript import tell
from owl_desktop.agents.codex.usage import ask_app_server, used_up
from owl_desktop.agents.driver import Assignment, Identity, Invocation, Reader, Transcript
from owl_desktop.agents.probing import PROBE_PROMPT, take_turn
from owl_desktop.agents.programs import TURN_SANDBOX_OFF, Program, trial
from owl_desktop.agents.short_process import scratch_folder
from owl_desktop.agents.sign_in import Variables
from owl_desktop.agents.text import decode_file
from owl_desktop.agents.transcripts import EventTranscript
from owl_desktop.core.accounts import Account, Probe, Reading, SignIn, Tool
from owl_desktop.core.errors import OwlError
from owl_desktop.system.environment import shell_argv

_PROGRAM = Program(name="codex", title="Codex", npm_package="@openai/codex")
_VARIABLES = Variables(
    secrets={SignIn.TOKEN: "CODEX_ACCESS_TOKEN", SignIn.API_KEY: "CODEX_API_KEY"},
    other_credentials=("OPENAI_API_KEY",),
    home="CODEX_HOME",
)
_INSTRUCTION_FILES = ("AGENTS.override.md", "AGENTS.md")
_MAX_INSTRUCTION_BYTES = 64 * 1024
# The third notice comes after 15 seconds: time enough for a network to come back after a wake.
_NETWORK_NOTICES_THAT_END_A_RUN = 3


class CodexDriver:
    name = _PROGRAM.name
    title = _PROGRAM.title
    sign_ins = tuple(SignIn)
    efforts: tuple[str, ...] = ("minimal", "low", "medium", "high", "xhigh", "max", "ultra")
    credential_variables = _VARIABLES.credentials
    placeholders: tuple[str, ...] = (".agents", ".aws", ".codex")

    def check_account(self, account: Account) -> None:
        _PROGRAM.check_account(account)

    def find_tool(self, identity: Identity) -> Tool:
        env = _VARIABLES.signed_out(identity, {})
        try:
            path = str(_PROGRAM.locate_working(identity.account, env))
        except OwlError as error:
            return Tool(problem=error.message, remedy=error.remedy)
        if failure := trial((path, "sandbox", *shell_argv("exit 0")), env):
            problem = f"Codex's sandbox cannot start ({failure}). Mend that, or {TURN_SANDBOX_OFF}"
            return Tool(path=path, sandbox_problem=problem, can_probe=True)
        return Tool(path=path, sandboxed=True, can_probe=True)

    def login(self, identity: Identity) -> Invocation:
        env = _VARIABLES.for_login(identity)
        return Invocation((str(_PROGRAM.locate(identity.account)), "login"), env)

    def probe(self, identity: Identity, cancelled: threading.Event) -> Probe:
        account = identity.account
        program, env = str(_PROGRAM.locate(account)), _VARIABLES.signed_in(identity, {})
        readings: tuple[Reading, ...] = ()
        # The app server ignores an API key, and would report on the user's own login.
        if account.sign_in is not SignIn.API_KEY:
            server = Invocation((program, *options.for_app_server(account)), env)
            readings = ask_app_server(server, account, cancelled)
        if fault := used_up(readings):
            return Probe(readings, fault)
        # Usage can be read while the model is down, so only a turn shows that a Run would work.
        turn = _cheap_turn(program, env, account, cancelled)
        return replace(turn, readings=turn.readings or readings)

    def invocation(self, assignment: Assignment) -> Invocation:
        program = str(_PROGRAM.locate(assignment.identity.account))
        env = _VARIABLES.for_agent(assignment)
        argv = (program, *options.for_agent(assignment, _VARIABLES.credentials))
        told = _repository_instructions(assignment) + assignment.prompt
        return Invocation(argv, env, told.encode(errors="replace"))

    def reader(self, assignment: Assignment) -> Reader:
        identity = assignment.identity
        env = _VARIABLES.at_home(identity, assignment.project.env)
        return CodexReader(identity.account, _home(env), _NETWORK_NOTICES_THAT_END_A_RUN)

    def transcript(self) -> Transcript:
        return EventTranscript("type", tell)


def _cheap_turn(
    program: str, env: dict[str, str], account: Account, cancelled: threading.Event
) -> Probe:
    with scratch_folder() as folder:
        instructions = folder / "instructions.md"
        instructions.write_text("Be brief.")
        argv = (program, *options.for_cheap_turn(account, instructions))
        reader = CodexReader(account, _home(env), network_notices=1)
        return take_turn(Invocation(argv, env, PROBE_PROMPT.encode()), reader, cancelled)


def _home(env: Mapping[str, str]) -> Path:
    return Path(env.get("CODEX_HOME") or Path.home() / ".codex")


def _repository_instructions(assignment: Assignment) -> str:
    """Codex reads none from a repository that it does not trust."""
    told = "".join(_instructions_in(each, assignment.worktree) for each in assignment.folders)
    return told and f"{told}# The task\n\n"


def _instructions_in(folder: Path, worktree: Path) -> str:
    for path in (folder / name for name in _INSTRUCTION_FILES):
        if path.is_file():
            with path.open("rb") as file:
                text = decode_file(file.read(_MAX_INSTRUCTION_BYTES))
            return f"# The repository's {path.relative_to(worktree).as_posix()}\n\n{text}\n\n"
    return ""
