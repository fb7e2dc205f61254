import itertools
import os
import subprocess
import tempfile
import threading
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest

from owl_desktop.agents.driver import Assignment, Identity, Invocation, Progress, Verdict
from owl_desktop.agents.lines import GrowingFile
from owl_desktop.agents.registry import driver_named
from owl_desktop.core.accounts import Account, SignIn
from owl_desktop.core.projects import Project, Sandbox
from owl_desktop.system.processes import Warden
from tests.support.agents import TOOLS, MockedAgent
from tests.support.waiting import wait_until


@dataclass
class Outcome:
    verdict: Verdict
    progress: Progress
    entries: list
    invocation: Invocation

    def said(self, *kinds):
        return "\n".join(entry.text for entry in self.entries if entry.kind in kinds)


class Bench:
    """A repository with a linked worktree, in which a Driver's Agent can be run."""

    def __init__(self, root, home):
        self.root, self.home = root, home
        self.repository, self.worktree = root / "repository [1]", root / "work tree é"
        self._numbers = itertools.count(1)
        self.repository.mkdir()
        (home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
        self.git("init", "-qb", "main")
        self.git("commit", "-qm", "Start", "--allow-empty")
        self.git("worktree", "add", "-qb", "job", self.worktree)

    def git(self, *arguments):
        return subprocess.check_output(["git", "-C", self.repository, *arguments], text=True)

    def identity(self, account, secret=None, **env):
        base = {"HOME": str(self.home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        return Identity(account=account, secret=secret, folder=self.root / "own", env=base | env)

    def assignment(self, identity, sandbox=None, project_env=None, **fields):
        common = self.repository / ".git"
        project = Project(
            id=1,
            name="api",
            path=str(self.repository),
            account_id=1,
            base="main",
            checks=("sh -c 'echo (checked)'",),
            sandbox=sandbox or Sandbox(),
            env=project_env or {},
        )
        ignored = self.root / "placeholders"
        ignored.write_text("\n".join(driver_named(identity.account.driver).placeholders))
        usual = {
            "identity": identity,
            "project": project,
            "worktree": self.worktree,
            "git_folders": (
                *(common / "worktrees").iterdir(),
                *(common / name for name in ("objects", "refs", "logs")),
            ),
            "git_env": {
                "GIT_CONFIG_COUNT": "1",
                "GIT_CONFIG_KEY_0": "core.excludesFile",
                "GIT_CONFIG_VALUE_0": str(ignored),
            },
            "scratch": Path(tempfile.mkdtemp(dir=self.root)),
            "instructions": "Nobody can answer.",
            "prompt": "Greet the owl.",
            "job_id": 7,
            "run_number": 2,
        }
        return Assignment(**(usual | fields))

    def run(self, agent, *steps, **fields):
        """Runs a real Agent through those steps."""
        agent.api.play(*steps)
        return self.carry_out(
            self.assignment(self.identity(agent.account(), agent.secret), **fields)
        )

    def probe(self, agent, cancelled=None):
        identity = self.identity(agent.account(), agent.secret)
        return driver_named(agent.tool).probe(identity, cancelled or threading.Event())

    def start(self, warden, invocation, folder=""):
        log, prompt = (self.root / f"{name}-{next(self._numbers)}" for name in ("log", "prompt"))
        prompt.write_bytes(invocation.stdin)
        argv, env = invocation.argv, invocation.env
        warden.start(argv, cwd=self.worktree / folder, env=env, output=log, stdin=prompt)
        return log

    def carry_out(self, assignment, watch=lambda progress, warden: None):
        driver = driver_named(assignment.identity.account.driver)
        invocation, reader = driver.invocation(assignment), driver.reader(assignment)
        transcript, entries = driver.transcript(), []

        def ended():
            status = warden.wait(0)
            for line in lines.new_lines(finished=status is not None):
                reader.feed(line)
                entries.extend(transcript.feed(line))
            progress = reader.poll()
            watch(progress, warden)
            return [status] if status is not None or progress.fault else None

        with Warden() as warden:
            log = self.start(warden, invocation, assignment.project.folder)
            lines = GrowingFile(log)
            [status] = wait_until(ended, lambda: f"the Agent, after:\n{log.read_text()}", 120)
            warden.end_processes()
        return Outcome(reader.verdict(status), reader.poll(), entries, invocation)


@pytest.fixture
def bench(tmp_path, fresh_home):
    return Bench(tmp_path, fresh_home)


@pytest.fixture
def mocked(fresh_home):
    with ExitStack() as stack:
        yield lambda tool, sign_in=SignIn.EXISTING: stack.enter_context(
            MockedAgent(tool, fresh_home, sign_in)
        )


@pytest.fixture(params=TOOLS)
def tool(request):
    return request.param


@pytest.fixture
def agent(mocked, tool):
    return mocked(tool)


@pytest.fixture(scope="session")
def new_reader(tmp_path_factory):
    """Makes a Reader that has no process behind it."""

    def make(driver, **account_fields):
        folder = tmp_path_factory.getbasetemp() / "no-agent"
        account = Account(id=1, name="work", driver=driver, **account_fields)
        assignment = Assignment(
            identity=Identity(account=account, folder=folder, env={}),
            project=Project(id=1, name="api", path=str(folder), account_id=1, base="main"),
            worktree=folder,
            git_folders=(),
            scratch=folder,
            instructions="",
            prompt="",
            job_id=1,
            run_number=1,
        )
        return driver_named(driver).reader(assignment)

    return make
