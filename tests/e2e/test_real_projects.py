"""From `owl add` to a merged branch, with the real Agent programs in their sandboxes."""

import sys
from typing import NamedTuple

import pytest

from tests.support.agents import MockedAgent
from tests.support.mock_api import Create, Say, Shell
from tests.support.owl_process import Owl
from tests.support.repositories import files_at, git, make_repository, users_things, write


class Sample(NamedTuple):
    """Its check needs a package that only setup installs, the untracked .env, and the work."""

    files: dict
    setup: str
    check: str
    work: Create


PYTHON = Sample(
    files={
        "vendor/greeting.py": "WORD = 'hello'\n",
        "test_app.py": "import app\nassert app.GREETING == 'hello owl'\n",
    },
    setup=f"{sys.executable} -m venv --without-pip env && cp vendor/* env/lib/*/site-packages",
    check="env/bin/python -B test_app.py",
    work=Create("app.py", "from greeting import WORD\nGREETING = WORD + open('.env').read()\n"),
)
NODE = Sample(
    files={
        "package.json": '{"dependencies": {"greeting": "file:vendor"}}',
        "vendor/package.json": '{"name": "greeting", "version": "1.0.0"}',
        "vendor/index.js": "module.exports = 'hello'\n",
        "test.js": "require('assert').equal(require('./app'), 'hello owl')\n",
    },
    setup="npm install --offline --no-audit --no-fund",
    check="node test.js",
    work=Create(
        "app.js", "module.exports = require('greeting') + require('fs').readFileSync('.env')\n"
    ),
)


@pytest.mark.parametrize(
    ("tool", "sample"),
    [("claude", PYTHON), ("claude", NODE), ("codex", NODE)],
    ids=["claude-python", "claude-node", "codex-node"],
)
def test_a_project_with_an_install_step_and_an_env_file_reaches_a_merge(
    tmp_path, fresh_home, tool, sample
):
    repo, stray = make_repository(tmp_path / "sample", sample.files), fresh_home / "stray"
    write(repo, {".env": " owl"})
    before = users_things(repo)
    steps = ("--setup", sample.setup, "--check", sample.check, "--copy", ".env")
    commit = f"touch {stray}; {sample.check} && git add -A && git commit -m Greet"

    with MockedAgent(tool, fresh_home) as agent, Owl(tmp_path / "owl") as owl:
        agent.api.play(sample.work, Shell(commit), Say("It greets."))
        owl.start_app("--headless")
        assert owl.json("account", "add", "work", *agent.arguments)["sandboxed"]
        owl.run("project", "add", repo, "--account", "work", *steps)
        owl.run("add", "Greet the owl", cwd=repo)
        owl.run("start", 1, "--wait")

        job = owl.job(1)
        assert (job.state, job.checks_passed, job.runs[0].summary) == ("review", 1, "It greets.")
        assert git(repo, "log", "--format=%s", f"main..{job.branch}") == "Greet"
        assert git(repo, "diff", "--name-only", "main", job.branch) == sample.work.path
        assert users_things(repo) == before
        assert not stray.exists()
        transcript = owl.run("logs", 1).stdout
        for words in (sample.work.path, "git commit -m Greet", "1 file changed", "It greets."):
            assert words in transcript

        accepted = owl.json("jobs", "accept", 1, "--merge")

    assert (accepted["state"], accepted["worktree"]) == ("done", None)
    assert files_at(repo, "main") == {*sample.files, sample.work.path}
    assert git(repo, "status", "--porcelain") == "?? .env"
