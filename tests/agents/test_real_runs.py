"""Both real programs, doing a Job's work against a mock."""

import json
import threading

import pytest

from owl_desktop.agents.driver import Entry, EntryKind, Failed, Finished
from owl_desktop.agents.registry import driver_named
from owl_desktop.core.accounts import Fault, FaultKind, SignIn, Window
from owl_desktop.core.projects import Sandbox
from owl_desktop.system.processes import Warden
from tests.support.mock_api import OUTAGE, UNAUTHORIZED, Create, Limit, Refuse, Say, Shell, Usage
from tests.support.waiting import wait_until

SHOWN = (EntryKind.OUTPUT, EntryKind.ERROR)


def test_an_agent_edits_and_commits_in_a_linked_worktree(bench, agent):
    commit = "git add -A && git commit -m 'Greet the owl'"
    outcome = bench.run(agent, Create("owl.txt", "hello\n"), Shell(commit), Say("Greeted."))

    assert outcome.verdict == Finished("Greeted.")
    assert bench.git("ls-tree", "-r", "--name-only", "job") == "owl.txt\n"
    assert bench.git("show", "job:owl.txt") == "hello\n"
    assert outcome.progress.answered
    assert outcome.progress.usd is None
    assert outcome.said(EntryKind.EDIT).endswith("owl.txt")
    assert Entry(EntryKind.COMMAND, commit) in outcome.entries
    assert "1 file changed" in outcome.said(EntryKind.OUTPUT)
    assert outcome.entries[-1] == Entry(EntryKind.MESSAGE, "Greeted.")


def test_the_sandbox_keeps_commands_from_other_folders_and_the_network(bench, agent):
    hook, stray = bench.repository / ".git/hooks/pre-commit", bench.home / "stray"
    fetch = f"curl -sf -m 5 --noproxy '' {agent.api.url}/hello -o /dev/null -w 'got %{{http_code}}'"
    outcome = bench.run(agent, Shell(f"(touch {hook} {stray}) 2>/dev/null; {fetch}; true"), Say())

    assert not hook.exists()
    assert not stray.exists()
    assert outcome.said(*SHOWN).count("got ") == 1
    assert "got 404" not in outcome.said(*SHOWN)  # which is the mock's answer


def test_a_project_can_open_a_folder_and_a_host(bench, agent):
    cache = bench.home / "cache"
    cache.mkdir()
    sandbox = Sandbox(hosts=("127.0.0.1",), writable=("~/cache", "~/not made yet"))
    allowed = f"curl -s -m 5 --noproxy '' {agent.api.url}/hello"
    other = allowed.replace("127.0.0.1", "localhost")
    step = Shell(f"{allowed} > {cache}/allowed; {other} > {cache}/other")
    bench.run(agent, step, Say(), sandbox=sandbox)

    assert "Not part of the mock" in (cache / "allowed").read_text()
    assert "Not part of the mock" not in (cache / "other").read_text()


def test_an_agent_can_resolve_a_conflict_in_its_sandbox(bench, agent):
    for folder in (bench.repository, bench.worktree):
        (folder / "a.txt").write_text(folder.name)
        bench.git("-C", folder, "add", "a.txt")
        bench.git("-C", folder, "commit", "-qm", "Write")
    bench.git("pack-refs", "--all")
    resolve = "echo both > a.txt && git add a.txt && GIT_EDITOR=true git rebase --continue"
    outcome = bench.run(agent, Shell("git rebase main"), Shell(resolve), Say())

    assert bench.git("show", "job:a.txt") == "both\n", outcome.said(*SHOWN)
    assert bench.git("rev-parse", "job~") == bench.git("rev-parse", "main")
    assert bench.git("-C", bench.worktree, "branch", "--show-current") == "job\n"


def test_a_killed_sandbox_leaves_only_the_placeholders_that_its_driver_names(bench, agent):
    agent.api.play(Shell("touch started; sleep 600"))
    assignment = bench.assignment(bench.identity(agent.account()))
    driver = driver_named(agent.tool)
    with Warden() as warden:
        bench.start(warden, driver.invocation(assignment))
        wait_until((bench.worktree / "started").exists)

    left = {path.name for path in bench.worktree.iterdir()} - {".git", "started"}
    assert left == set(driver.placeholders)


def test_a_project_can_turn_the_sandbox_off(bench, agent):
    sandbox = Sandbox(enabled=False, commands=("sh",))
    (bench.worktree / "build.sh").write_text(f"touch {bench.home}/built")
    bench.run(agent, Shell("sh build.sh"), Say(), sandbox=sandbox)

    assert (bench.home / "built").exists()


def test_an_edit_outside_the_worktree_is_a_denial(bench, agent):
    outcome = bench.run(agent, Create(str(bench.home / "stray"), "x"), Say())

    [denial] = outcome.verdict.denials
    assert "stray" in denial or "outside of the project" in denial
    assert not (bench.home / "stray").exists()


def test_the_model_gets_the_prompt_all_instructions_and_the_choices(bench, agent):
    name = {"claude": "CLAUDE.md", "codex": "AGENTS.md"}[agent.tool]
    (bench.worktree / name).write_text("Indent with owls.")
    prompt, instructions = "/usage --force $(date) é", 'Say "hoo" \\ 🦉\nand\x7f stop.'
    bench.run(agent, prompt=prompt, instructions=instructions, model="claude-opus-5", effort="High")

    [request] = agent.api.requests
    assert request.text.count("Indent with owls.") == 1
    assert prompt in request.text
    assert json.dumps(instructions, ensure_ascii=False)[1:-1] in request.text
    assert request.body["model"] == "claude-opus-5"
    assert (request.body.get("output_config") or request.body["reasoning"])["effort"] == "high"


def test_commands_get_the_path_and_the_variables_of_the_project_and_of_git(bench, agent):
    step = Shell('echo "$PATH"; echo "$DEPLOY_KEY"; git config core.excludesFile')
    outcome = bench.run(agent, step, Say(), project_env={"DEPLOY_KEY": "of the Project"})

    path, variable, setting = outcome.said(EntryKind.OUTPUT).splitlines()[-3:]
    assert outcome.invocation.env["PATH"] in path
    assert (variable, setting) == ("of the Project", str(bench.root / "placeholders"))


def test_readings_arrive_while_the_agent_works(bench, agent):
    usage, seen = Usage(five_hour=81, weekly=40), threading.Event()
    agent.api.play(Shell("true"), Shell("true", usage=usage), Say(gate=seen))

    def watch(progress, _):
        if progress.readings and progress.readings[0].percent == 81:
            seen.set()

    outcome = bench.carry_out(bench.assignment(bench.identity(agent.account())), watch)

    assert [(each.window, each.percent, each.resets_at) for each in outcome.progress.readings] == [
        (Window.FIVE_HOUR, 81, usage.five_hour_resets_at),
        (Window.WEEKLY, 40, usage.weekly_resets_at),
    ]
    assert outcome.verdict == Finished("Done.")


def test_money_is_counted_while_the_agent_works(bench, mocked, tool):
    agent, seen = mocked(tool, SignIn.API_KEY), threading.Event()
    agent.api.play(Shell("true", input_tokens=100_000), Say(gate=seen))
    identity = bench.identity(agent.account(usd_per_million_tokens=4), agent.secret)

    def watch(progress, _):
        if progress.usd >= 0.4:
            seen.set()

    outcome = bench.carry_out(bench.assignment(identity), watch)

    assert outcome.progress.usd == pytest.approx(0.4, abs=0.01)


def test_a_usage_limit_is_the_accounts_fault_until_its_reset(bench, agent):
    limit = Limit()
    outcome = bench.run(agent, Shell("true"), limit)

    assert outcome.verdict.kind is FaultKind.USAGE_LIMIT
    assert outcome.verdict.resets_at == limit.resets_at
    assert outcome.progress.readings[0].percent == 100


def test_paid_overage_stops_an_agent_that_would_carry_on(bench, agent):
    usage = Usage(overage=True)
    outcome = bench.run(agent, Shell("true", usage=usage), Say(gate=threading.Event()))

    assert outcome.verdict == outcome.progress.fault
    assert outcome.verdict.kind is FaultKind.USAGE_LIMIT
    assert outcome.verdict.resets_at == usage.five_hour_resets_at


@pytest.mark.parametrize(
    ("trouble", "kind"), [(UNAUTHORIZED, FaultKind.SIGN_IN), (OUTAGE, FaultKind.OUTAGE)]
)
def test_a_refusal_by_the_server_is_the_accounts_fault(bench, agent, trouble, kind):
    outcome = bench.run(agent, trouble)

    assert isinstance(outcome.verdict, Fault)
    assert outcome.verdict.kind is kind
    assert outcome.verdict.detail in outcome.said(EntryKind.ERROR)


def test_a_bad_request_is_the_jobs_failure(bench, agent):
    outcome = bench.run(agent, Refuse(400, "The owl is too large"))

    assert isinstance(outcome.verdict, Failed)
    assert "The owl is too large" in outcome.verdict.detail
