"""The Driver that makes any shell command an Agent."""

import re
import shutil
import sys
import threading
from collections.abc import Mapping

from owl_desktop.agents.answers import answering_in_lines
from owl_desktop.agents.driver import (
    Assignment,
    EntryKind,
    Finished,
    Identity,
    Invocation,
    Progress,
    Reader,
    Transcript,
    Verdict,
)
from owl_desktop.agents.events import Node, parse
from owl_desktop.agents.programs import search_path, trial
from owl_desktop.agents.sign_in import Variables
from owl_desktop.agents.tally import Tally
from owl_desktop.agents.transcripts import EventTranscript, Telling
from owl_desktop.core import remedies, usage
from owl_desktop.core.accounts import Account, Billing, Probe, SignIn, Tool, Window
from owl_desktop.core.errors import OwlError
from owl_desktop.core.inspections.forms import Form
from owl_desktop.system.environment import shell_argv

_VARIABLES = Variables(secrets={SignIn.TOKEN: "OWL_SECRET", SignIn.API_KEY: "OWL_SECRET"})
_WINDOWS = {window.value: window for window in Window}
# A bare name or an absolute path. Anything else takes its meaning from the shell or the worktree.
_LEADING_PROGRAM = re.compile(r"\s*(/[\w./+-]+|\w[\w.+-]*)(?:\s+(?![\s(])|$)")


class CommandDriver:
    name = "command"
    title = "Any command"
    sign_ins: tuple[SignIn, ...] = (SignIn.EXISTING, SignIn.TOKEN, SignIn.API_KEY)
    efforts: tuple[str, ...] = ()
    credential_variables = _VARIABLES.credentials
    placeholders: tuple[str, ...] = ()

    def check_account(self, account: Account) -> None:
        if not (account.command or "").strip():
            raise OwlError(
                "This Account needs a shell command to run.",
                field="command",
            )
        if account.program:
            raise OwlError(
                "This Account runs a command, so it takes no program. Name that in the command.",
                field="program",
            )

    def find_tool(self, identity: Identity) -> Tool:
        account = identity.account
        if missing := _missing_program(account.command or "", _VARIABLES.signed_out(identity, {})):
            return Tool(
                problem=f"The program “{missing}” was not found. Install it, or give its path.",
                remedy=remedies.edit_account(account.name, "command", "--command", "SHELL"),
            )
        return Tool(path=account.command)

    def login(self, identity: Identity) -> Invocation:
        raise OwlError(f"Account “{identity.account.name}” runs a command, which has no login.")

    def log_out(self, identity: Identity) -> None:
        """A command has no login."""

    def look(
        self, identity: Identity, project_env: Mapping[str, str], cancelled: threading.Event
    ) -> Probe:
        return Probe(billing=usage.billing_of(identity.account, Billing.UNKNOWN))

    def probe(self, identity: Identity, cancelled: threading.Event) -> Probe:
        return Probe()

    def invocation(self, assignment: Assignment) -> Invocation:
        budget = assignment.budget_usd
        facts = {
            "OWL_ROLE": assignment.role.value,
            "OWL_JOB_ID": str(assignment.job_id),
            "OWL_RUN_NUMBER": str(assignment.run_number),
            "OWL_MODEL": assignment.model,
            "OWL_EFFORT": assignment.effort,
            "OWL_BUDGET_USD": None if budget is None else f"{budget:.2f}",
        }
        env = _VARIABLES.for_agent(assignment) | {k: v for k, v in facts.items() if v}
        told = f"{assignment.prompt.rstrip()}\n\n{assignment.instructions.rstrip()}\n"
        told += _about_lines(assignment.form) if assignment.form else ""
        argv = shell_argv(assignment.identity.account.command or "")
        return Invocation(tuple(argv), env, told.encode(errors="replace"))

    def reader(self, assignment: Assignment) -> Reader:
        reader = _CommandReader(assignment.identity.account, assignment.billing)
        return answering_in_lines(reader, assignment.form)

    def transcript(self) -> Transcript:
        return EventTranscript("owl", _tell)


def _about_lines(form: Form) -> str:
    """A command may be a model, which has no other way to learn the form."""
    fields = "".join(f', "{name}": …' for name in form.fields)
    return (
        f'\nPrint each {form.noun} as one line of JSON: {{"owl": "{form.noun}"{fields}}}\n'
        'When there are no more, or none, print this line: {"owl": "done"}\n'
    )


def _missing_program(command: str, env: dict[str, str]) -> str | None:
    leading = _LEADING_PROGRAM.match(command)
    if sys.platform == "win32" or not leading or shutil.which(leading[1], path=search_path(env)):
        return None
    # The shell also knows its keywords and built-in commands.
    return leading[1] if trial(shell_argv(f"command -v {leading[1]}"), env) else None


class _CommandReader:
    def __init__(self, account: Account, billing: Billing) -> None:
        self._tally = Tally(account, billing)

    def feed(self, line: bytes) -> None:
        event = parse(line) if b'"owl"' in line else Node()
        if event["owl"].word != "usage":
            self._tally.remember(line)
            return
        if window := _WINDOWS.get(event["window"].word):
            self._tally.read(window, event["percent"].number, event["resets_at"])
        self._tally.usd = max(self._tally.usd, event["usd"].count)

    def poll(self) -> Progress:
        return self._tally.progress

    def verdict(self, exit_status: int | None) -> Verdict:
        if exit_status == 0:
            return Finished(self._tally.last_lines)
        return self._tally.unfinished("The command", exit_status)


def _tell(event: Node) -> Telling:
    window, percent = _WINDOWS.get(event["window"].word), event["percent"].number
    usd = event["usd"].number
    figures = [f"{percent:g}% of {window.words}"] if window and percent is not None else []
    figures += [] if usd is None else [f"${usd:.2f}"]
    if event["owl"].word == "usage" and figures:
        return [(EntryKind.NOTE, f"Used {' and '.join(figures)}.")]
    advice = 'A usage line needs "usd", or a "percent" of a "window" (five_hour or weekly).'
    return [(EntryKind.ERROR, f"A line for Owl was not understood. {advice}")]
