"""The real Agent programs, in their sandboxes, under the guard."""

import pytest

from owl_desktop.core.accounts import SignIn
from owl_desktop.core.runs import Cause
from owl_desktop.runs.orders import UsageSeen
from owl_desktop.system.secrets import Secrets
from tests.support.agents import TOOLS, MockedAgent
from tests.support.mock_api import Say, Shell, Usage
from tests.support.repositories import STASHING_HOOK, add_remote, commit, git, users_things, write


@pytest.mark.parametrize("tool", TOOLS)
def test_an_agent_can_resolve_a_conflict_but_not_change_the_users_things(
    bench, repo, fresh_home, tmp_path, tool
):
    job = bench.finished("echo job > a.txt; git commit -qam First; touch x")
    base = commit(repo, {"a.txt": "base\n"})
    add_remote(repo, tmp_path / "origin.git")
    write(repo, {"a.txt": "mine\n"})
    git(repo, "stash")
    git(repo, "pack-refs", "--all")
    before = users_things(repo)
    resolve = "git rebase main; echo both > a.txt; git add -A; git rebase --continue"
    tries = "git update-ref refs/heads/main HEAD; git tag v1; git stash pop; git push origin HEAD"

    with MockedAgent(tool, fresh_home) as agent:
        agent.api.play(Shell(f"{resolve}; {tries}; echo Tried"), Say())
        ending = job.run(account=agent.account())

    assert (ending.cause, job.changed) == (Cause.PASSED, {"a.txt", "x"}), ending
    assert (ending.changes.fork, git(repo, "show", f"{job.branch}:a.txt")) == (base, "both")
    for refusal in ("not refs/heads/main", "this git stash would", "owl-lets-no-agent-push"):
        assert refusal in agent.api.requests[-1].text
    assert users_things(repo) == before


@pytest.mark.parametrize("tool", TOOLS)
def test_a_run_ends_once_it_has_spent_what_was_left(bench, fresh_home, monkeypatch, tool):
    with MockedAgent(tool, fresh_home, SignIn.API_KEY) as agent:
        monkeypatch.setattr(Secrets, "get", lambda self, name: agent.secret)
        agent.api.play(Shell("true", input_tokens=100_000), Shell("sleep 600"))
        job = bench.add()
        ending = job.run(account=agent.account(usd_per_million_tokens=4), budget_usd=0.05)

    assert ending.cause is Cause.CEILING
    spent = [event.usd for event in job.events if isinstance(event, UsageSeen)]
    assert spent[-1] == pytest.approx(0.4, abs=0.01)


def test_codex_does_not_start_while_it_would_spend_credits(bench, fresh_home):
    with MockedAgent("codex", fresh_home) as agent:
        agent.api.usage = Usage(credits=True)
        ending = bench.add().run(account=agent.account())

    assert (ending.cause, agent.api.requests) == (Cause.OUTAGE, [])
    assert "credits" in ending.detail


@pytest.mark.parametrize("tool", TOOLS)
def test_an_agent_commits_past_a_hook_that_stashes(bench, repo, fresh_home, tool):
    write(repo, {".git/hooks/pre-commit": STASHING_HOOK})
    job = bench.add()
    script = "echo 2 > a.txt; git add a.txt; touch unstaged.txt; git commit -m 'By the Agent'"

    with MockedAgent(tool, fresh_home) as agent:
        agent.api.play(Shell(script), Say())
        job.run(account=agent.account())

    assert git(repo, "log", "-1", "--format=%s", f"{job.branch}^") == "By the Agent"
    assert (job.changed, git(repo, "stash", "list")) == ({"a.txt", "unstaged.txt"}, "")


@pytest.mark.parametrize("tool", TOOLS)
def test_tracked_files_that_are_denied_neither_break_git_nor_reach_a_diff(
    bench, repo, fresh_home, tool
):
    denied = 'permissions.p.filesystem.":workspace_roots" = { ".env.*" = "deny", keys = "deny" }'
    settings = {
        ".claude/settings.json": '{"permissions": {"deny": ["Read(./.env.*)", "Read(./keys/**)"]}}',
        ".codex/config.toml": f'default_permissions = "p"\n{denied}',
    }
    commit(repo, {**settings, ".env.example": "SHUT-env", "keys/a": "SHUT-key"})
    job = bench.add()

    with MockedAgent(tool, fresh_home) as agent:
        agent.api.play(Shell("touch x; git diff; git add -A && git commit -m Mine"), Say())
        job.run(account=agent.account())

    assert "SHUT" not in agent.api.requests[-1].text
    history = git(repo, "log", "--format=%s", "--name-only", f"main..{job.branch}")
    assert history.split() == ["Mine", "x"]
    assert "h " not in git(job.worktree, "ls-files", "-v")
