"""Starts Codex."""

import threading
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.agents.answers import answering
from owl_desktop.agents.codex import options
from owl_desktop.agents.codex.answer import answer_in
from owl_desktop.agents.codex.app_server import Standing, ask_app_server
from owl_desktop.agents.codex.kit import Kit
from owl_desktop.agents.codex.mentions import guard_mentions
from owl_desktop.agents.codex.reader import CodexReader
from owl_desktop.agents.codex.sandbox import hidden_in_worktree
from owl_desktop.agents.codex.taught import NOTES_FILES, find_taught, with_options
from owl_desktop.agents.codex.transcript import tell
from owl_desktop.agents.codex.user_config import UserConfig
from owl_desktop.agents.driver import Assignment, Identity, Invocation, Reader, Transcript
from owl_desktop.agents.files import is_inside, read_text, tool_folder
from owl_desktop.agents.kit.servers import server_items
from owl_desktop.agents.probing import PROBE_PROMPT, take_turn
from owl_desktop.agents.programs import TURN_SANDBOX_OFF, Program, trial
from owl_desktop.agents.short_process import scratch_folder
from owl_desktop.agents.sign_in import Variables
from owl_desktop.agents.transcripts import EventTranscript
from owl_desktop.core import usage
from owl_desktop.core.accounts import Account, Billing, Probe, SignIn, Tool
from owl_desktop.core.errors import OwlError
from owl_desktop.core.kit import Item
from owl_desktop.core.projects import Project
from owl_desktop.system.environment import shell_argv

_PROGRAM = Program(name="codex", title="Codex", npm_package="@openai/codex")
_VARIABLES = Variables(
    secrets={SignIn.TOKEN: "CODEX_ACCESS_TOKEN", SignIn.API_KEY: "CODEX_API_KEY"},
    other_credentials=("OPENAI_API_KEY",),
    home="CODEX_HOME",
)
_MAX_INSTRUCTION_BYTES = 64 * 1024
# The third notice comes after 15 seconds: time enough for a network to come back after a wake.
_NETWORK_NOTICES_THAT_END_A_RUN = 3


class CodexDriver:
    name = _PROGRAM.name
    title = _PROGRAM.title
    program, variables = _PROGRAM, _VARIABLES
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
        user = UserConfig(identity, _VARIABLES.with_own_folder(identity, {}))
        version = _PROGRAM.version(Path(path), env)
        tool = Tool(path, can_probe=True, version=version, model=user.model, effort=user.effort)
        # It writes, since a sandbox that has fallen back to read-only still starts.
        write = shell_argv("echo ok> trial.txt")
        if failure := trial(
            (path, *options.for_sandbox_trial(UserConfig(identity, env)), *write), env
        ):
            problem = f"Codex's sandbox cannot start ({failure})"
            problem += f" in version {version}" if version else ""
            return replace(tool, sandbox_problem=f"{problem}. Mend that, or {TURN_SANDBOX_OFF}")
        return replace(tool, sandboxed=True)

    def login(self, identity: Identity) -> Invocation:
        env = _VARIABLES.for_login(identity)
        return Invocation((str(_PROGRAM.locate(identity.account)), "login"), env)

    def log_out(self, identity: Identity) -> None:
        _PROGRAM.log_out(identity.account, ("logout",), _VARIABLES.for_logout(identity))

    def look(
        self, identity: Identity, project_env: Mapping[str, str], cancelled: threading.Event
    ) -> Probe:
        billing, readings, fault = _standing(identity, project_env, cancelled)
        return Probe(readings, fault, billing=billing)

    def probe(self, identity: Identity, cancelled: threading.Event) -> Probe:
        billing, readings, fault = _standing(identity, {}, cancelled)
        if fault or usage.lacks_money_ceiling(identity.account, billing):
            return Probe(readings, fault, billing=billing)
        # Usage can be read while the model is down, so only a turn shows that a Run would work.
        turn = _cheap_turn(identity, billing, cancelled)
        return replace(turn, readings=turn.readings or readings, billing=billing)

    def invocation(self, assignment: Assignment) -> Invocation:
        program = str(_PROGRAM.locate(assignment.identity.account))
        env = _VARIABLES.for_agent(assignment)
        user = UserConfig(assignment.identity, env)
        kit = Kit(assignment, env, user)
        argv = (program, *options.for_agent(assignment, _VARIABLES.credentials, env, user, kit))
        preface = kit.preface() + _repository_instructions(assignment)
        told = f"{preface}# The task\n\n{kit.prompt()}" if preface else kit.prompt()
        told = guard_mentions(told, assignment, user.folder)
        hidden = hidden_in_worktree(assignment, user)
        return Invocation(argv, env, told.encode(errors="replace"), hidden, kit.given)

    def reader(self, assignment: Assignment) -> Reader:
        identity = assignment.identity
        home = tool_folder(_VARIABLES.at_home(identity, assignment.project.env), "codex")
        notices = _NETWORK_NOTICES_THAT_END_A_RUN
        reader = CodexReader(identity.account, home, notices, assignment.billing)
        return answering(reader, assignment.form, answer_in)

    def transcript(self) -> Transcript:
        return EventTranscript("type", tell)


def list_kit(identity: Identity, project: Project) -> list[Item]:
    env = _VARIABLES.with_own_folder(identity, project.env)
    user = UserConfig(identity, env)
    taught = with_options(find_taught(identity, env, project), user, has_skills=project.skills)
    servers = server_items(user.servers, user.chosen_servers(project.mcp), with_others=True)
    return [*(each.item for each in taught), *servers]


def _standing(
    identity: Identity, project_env: Mapping[str, str], cancelled: threading.Event
) -> Standing:
    account = identity.account
    # The app server ignores an API key, and would report on the user's own login.
    if account.sign_in is SignIn.API_KEY:
        return Standing(Billing.BY_USE)
    argv = (str(_PROGRAM.locate(account)), *options.for_app_server(account))
    server = Invocation(argv, _VARIABLES.signed_in(identity, project_env))
    return ask_app_server(server, account, cancelled)


def _cheap_turn(identity: Identity, billing: Billing, cancelled: threading.Event) -> Probe:
    account, env = identity.account, _VARIABLES.signed_in(identity, {})
    user = UserConfig(identity, env)
    with scratch_folder() as folder:
        instructions = folder / "instructions.md"
        instructions.write_text("Be brief.")
        argv = (str(_PROGRAM.locate(account)), *options.for_cheap_turn(account, user, instructions))
        reader = CodexReader(account, user.folder, network_notices=1, billing=billing)
        return take_turn(Invocation(argv, env, PROBE_PROMPT.encode()), reader, cancelled)


def _repository_instructions(assignment: Assignment) -> str:
    """Codex reads none from a repository that it does not trust."""
    return "".join(_instructions_in(each, assignment.worktree) for each in assignment.folders)


def _instructions_in(folder: Path, worktree: Path) -> str:
    for path in (folder / name for name in NOTES_FILES):
        # A link could lead to a file that the sandbox hides.
        if is_inside(path, worktree) and path.is_file():
            text = read_text(path, _MAX_INSTRUCTION_BYTES)
            return f"# The repository's {path.relative_to(worktree).as_posix()}\n\n{text}\n\n"
    return ""
