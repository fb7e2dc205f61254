"""A Project that starts in one folder of a monorepo."""

import re
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from owl_desktop.core.runs import NEED_A_PERSON, Cause
from tests.support.agents import TOOLS, MockedAgent
from tests.support.mock_api import Say, Shell
from tests.support.repositories import commit, git, users_things
from tests.support.waiting import wait_until

IS_THERE = 'test "$(git rev-parse --show-prefix)" = "apps/my web/"'


@pytest.fixture(autouse=True)
def monorepo(bench, repo):
    commit(repo, {"apps/my web/index.js": "", "lib/shared.js": ""})
    bench.configure(folder="apps/my web")


def test_the_agent_setup_checks_and_a_trial_start_there(bench):
    bench.configure(setup=(IS_THERE,), checks=(IS_THERE,))

    assert bench.finished().changed == {"apps/my web/new.txt"}
    assert [step.passed for step in bench.workshop.try_project(bench.project, 60)] == [True, True]


def test_a_check_on_the_base_starts_there_and_its_result_is_not_used_elsewhere(bench):
    bench.configure(checks=("test -f index.js && ! test -f new.txt",))
    assert bench.add().run("touch new.txt").checks[0].base_passed is True

    bench.configure(folder="lib")
    assert bench.add().run("touch new.txt").checks[0].base_passed is False


def test_setup_runs_again_when_the_folder_changes(bench):
    bench.configure(setup=('basename "$PWD" >> "$SIGNALS/set-up"',))
    job = bench.finished()
    bench.configure(folder="lib")

    job.run("touch more.txt")

    assert (bench.folder / "set-up").read_text() == "my web\nlib\n"


def test_the_briefing_names_the_agents_files_so_that_it_finds_them(bench):
    job = bench.add()

    ending = job.run("""echo Which? > "$(grep -o '/.*/blocked.md')" """)

    assert ending.question == "Which?"
    assert Path(re.search("Keep (.*) current", job.briefing)[1]) == job.worktree / ".owl/handoff.md"


@pytest.mark.parametrize("then", ["true", 'ln -s "$SIGNALS" "my web"'])
def test_a_folder_that_was_moved_or_leads_out_blocks_the_job_and_keeps_its_work(bench, then):
    bench.configure(checks=("touch checked",))
    job = bench.add()

    for script in (f'cd .. && git mv "my web" site && {then}', "touch ran"):
        ending = job.run(script)
        assert ending.cause in NEED_A_PERSON, ending
        assert "starts in “apps/my web”" in ending.detail

    assert "apps/site/index.js" in job.changed
    assert not {"checked", "ran"} & {path.name for path in bench.folder.iterdir()}


@pytest.mark.parametrize("tool", TOOLS)
def test_a_sandboxed_agent_writes_in_the_whole_worktree_and_commits(bench, repo, fresh_home, tool):
    name = "CLAUDE.md" if tool == "claude" else "AGENTS.md"
    commit(repo, {name: "Top rule", f"apps/{name}": "Apps rule", f"apps/my web/{name}": "Web rule"})
    before = users_things(repo)
    work = "echo x > own.js; echo x > ../../lib/shared.js; echo x > ../../top.js"
    work += "; echo Noted > ../../.owl/handoff.md; git add -A ../..; git commit -m 'By the Agent'"
    job = bench.add()

    with MockedAgent(tool, fresh_home) as agent:
        agent.api.play(Shell(work), Say())
        ending = job.run(account=agent.account())

    said = agent.api.requests[-1].text
    assert (ending.cause, ending.handoff) == (Cause.PASSED, "Noted"), ending
    assert job.changed == {"apps/my web/own.js", "lib/shared.js", "top.js"}
    assert git(repo, "log", "--format=%s", f"main..{job.branch}") == "By the Agent"
    assert all(rule in said for rule in ("Top rule", "Apps rule", "Web rule"))
    assert users_things(repo) == before


@pytest.mark.parametrize("tool", TOOLS)
def test_what_a_killed_sandbox_leaves_in_the_folder_is_not_work(bench, fresh_home, tool):
    job = bench.add()

    with MockedAgent(tool, fresh_home) as agent:
        agent.api.play(Shell("echo x > own.js; sleep 600"))
        job.start(account=agent.account())
        wait_until(lambda: list(bench.paths.worktrees.glob("*/apps/*/own.js")), "the Agent's file")
        for process in psutil.Process(job.order.run.processes.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        job.wait()

    assert job.changed == {"apps/my web/own.js"}
