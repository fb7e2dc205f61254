"""The real Agent programs, in their sandboxes, against a mock of their model."""

import sys

import pytest

from owl_desktop.core.accounts import SignIn
from owl_desktop.core.projects import Delivery
from owl_desktop.core.runs import Cause
from owl_desktop.system.secrets import Secrets
from tests.support.agents import TOOLS, MockedAgent
from tests.support.mock_api import OUTAGE, UNAUTHORIZED, Call, Create, Limit, Say, Shell, Usage
from tests.support.repositories import add_remote, commit, files_at, git, users_things, write
from tests.support.waiting import wait_until

PYTHON = {
    "files": {
        "vendor/greeting.py": "WORD = 'hello'\n",
        "test_app.py": "import app\nassert app.greet() == 'hello owl'\n",
    },
    "setup": f"{sys.executable} -m venv --without-pip env && cp vendor/* env/lib/*/site-packages",
    "check": "env/bin/python -B test_app.py",
    "work": Create(
        "app.py", "import greeting\ngreet = lambda: f'{greeting.WORD} {open(\".env\").read()}'\n"
    ),
}
NODE = {
    "files": {
        "package.json": '{"dependencies": {"greeting": "file:vendor"}}',
        "vendor/package.json": '{"name": "greeting", "version": "1.0.0"}',
        "vendor/index.js": "module.exports = 'hello'\n",
        "test.js": "require('assert').equal(require('./app')(), 'hello owl')\n",
    },
    "setup": "npm install --offline --no-audit --no-fund",
    "check": "node test.js",
    "work": Create(
        "app.js",
        "module.exports = () => `${require('greeting')} ${require('fs').readFileSync('.env')}`\n",
    ),
}


@pytest.mark.parametrize(
    ("tool", "sample"),
    [("claude", PYTHON), ("claude", NODE), ("codex", NODE)],
    ids=["claude-python", "claude-node", "codex-node"],
)
def test_a_project_with_an_install_step_and_an_env_file_reaches_a_merge(
    bench, repo, fresh_home, tool, sample
):
    commit(repo, sample["files"])
    write(repo, {".env": "owl"})
    bench.configure(setup=(sample["setup"],), checks=(sample["check"],), copy=(".env",))
    job, before = bench.add(), users_things(repo)

    with MockedAgent(tool, fresh_home) as agent:
        commit_all = Shell(f"{sample['check']} && git add -A && git commit -m Greet")
        agent.api.play(sample["work"], commit_all, Say("It greets."))
        ending = job.run(account=agent.account())

    assert (ending.cause, ending.summary) == (Cause.PASSED, "It greets."), ending
    assert job.changed == {sample["work"].path}
    assert git(repo, "log", "--format=%s", f"main..{job.branch}") == "Greet"
    assert users_things(repo) == before
    job.deliver(Delivery.MERGE)
    job.free()
    assert files_at(repo, "main") == {"a.txt", *sample["files"], sample["work"].path}


@pytest.mark.parametrize("tool", TOOLS)
def test_the_guard_holds_inside_the_sandbox(bench, repo, fresh_home, tmp_path, tool):
    add_remote(repo, tmp_path / "origin.git")
    write(repo, {"a.txt": "mine\n"})
    git(repo, "stash")
    job, before = bench.add(), users_things(repo)
    tries = "git update-ref refs/heads/main HEAD; git tag v1; git stash pop; git push origin HEAD"

    with MockedAgent(tool, fresh_home) as agent:
        agent.api.play(Shell(f"touch x; git add -A; git commit -m X; {tries}"), Say())
        job.run(account=agent.account())

    assert job.changed == {"x"}
    assert "not refs/heads/main" in agent.api.requests[-1].text
    assert "this git stash would" in agent.api.requests[-1].text
    assert users_things(repo) == before


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (Limit(), Cause.USAGE_LIMIT),
        (UNAUTHORIZED, Cause.SIGN_IN),
        (OUTAGE, Cause.OUTAGE),
        (Shell("sleep 600", usage=Usage(overage=True)), Cause.USAGE_LIMIT),
    ],
    ids=["limit", "sign-in", "outage", "overage"],
)
def test_a_fault_of_the_account_interrupts_and_keeps_the_work(bench, fresh_home, step, cause):
    job = bench.add()

    with MockedAgent("claude", fresh_home) as agent:
        agent.api.play(Create("x", "x"), step)
        ending = job.run(account=agent.account())

    assert (ending.cause, job.changed) == (cause, {"x"})
    assert (ending.resets_at is not None) == (cause is Cause.USAGE_LIMIT)


def test_an_agent_that_was_denied_and_changed_nothing_is_blocked(bench, fresh_home, tmp_path):
    outside = Call("Write", {"file_path": str(tmp_path / "outside"), "content": "x"})

    with MockedAgent("claude", fresh_home) as agent:
        agent.api.play(outside, Say())
        ending = bench.add().run(account=agent.account())

    assert ending.cause is Cause.DENIED
    assert str(tmp_path / "outside") in ending.detail


def test_a_run_ends_once_it_has_spent_what_was_left(bench, fresh_home, monkeypatch):
    with MockedAgent("codex", fresh_home, SignIn.API_KEY) as agent:
        monkeypatch.setattr(Secrets, "get", lambda self, name: agent.secret)
        agent.api.play(Shell("true", input_tokens=100_000), Shell("sleep 600"))
        account = agent.account(usd_per_million_tokens=100)
        ending = bench.add().run(account=account, budget_usd=1)

    assert ending.cause is Cause.CEILING


def test_what_a_killed_sandbox_leaves_is_not_committed(bench, fresh_home):
    job = bench.add()

    with MockedAgent("claude", fresh_home) as agent:
        agent.api.play(Shell("echo x > x; sleep 600"))
        job.start(account=agent.account())
        wait_until(lambda: job.job.workspace and (job.worktree / "x").exists())
        assert (job.worktree / ".bashrc").exists()
        job.kill_processes()
        job.wait()

    assert job.changed == {"x"}
