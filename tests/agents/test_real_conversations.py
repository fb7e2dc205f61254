"""A conversation goes from the user to Owl, from Run to Run, and back, in the real tools."""

import re
import threading
from dataclasses import dataclass
from pathlib import Path

import pytest

from owl_desktop.agents.conversations.registry import archive_of
from owl_desktop.control.app import CollectGarbage, SetSetting
from owl_desktop.control.jobs import AddJob, AwaitRun, DropJob, RetryJob, StartJob, StopJob
from owl_desktop.core.accounts import SignIn
from tests.support.agents import MockedAgent
from tests.support.conversing import Terminal, bytes_of, converse, open_tool, recorded, settle_in
from tests.support.mock_api import Refuse, Say, Shell
from tests.support.owl_process import OWL, Owl
from tests.support.repositories import git, make_repository, write
from tests.support.teaching import png
from tests.support.waiting import wait_until

NIGHT = "You are working unattended"
SKILL = "The user wants Owl to carry this work on"


@dataclass
class Desk:
    agent: MockedAgent
    owl: Owl
    repo: Path

    def refuse_requests_with(self, words):
        api, answer = self.agent.api, self.agent.api.answer
        refusal = Refuse(400, "This history is not valid")
        api.answer = lambda method, request: (
            api.respond(refusal, request) if words in request.text else answer(method, request)
        )

    def run(self, *steps, job_id=1):
        """Returns the Job, and the first request of its Run."""
        self.agent.api.play(*steps or [Say()])
        asked, send = len(self.agent.api.requests), self.owl.client.send
        job = send(AwaitRun(job_id, send(StartJob(job_id)).runs[-1].id))
        assert self.agent.api.requests[asked:], job.detail
        return job, self.agent.api.requests[asked].text

    def interrupt(self, *steps):
        """Adds a Job, and stops its Run once the model is asked for more than those steps."""
        api, send = self.agent.api, self.owl.client.send
        api.play(*steps, Say(gate=threading.Event()))
        send(AddJob(prompt="Count the owls", project="api"))
        send(StartJob(1))
        wait_until(lambda: len(api.requests) > len(steps), "the Agent", 60)
        return send(StopJob(1))

    def talk(self, *options):
        return Terminal([*OWL, "jobs", "talk", 1, *options], self.owl.env)

    def expire_logs(self):
        self.owl.client.send(SetSetting("keep_logs", "1s"))
        collected = wait_until(lambda: (it := self.owl.client.send(CollectGarbage())).logs and it)
        assert not collected.problems


@pytest.fixture
def desk(agent, tmp_path):
    repo = make_repository(tmp_path / "api", {"a.txt": "one\n", ".gitignore": "*.log\n"})
    settle_in(agent, repo)
    with Owl(tmp_path / "owl") as owl:
        owl.start_app("--headless")
        owl.run("account", "add", "work", *agent.arguments, "--daily-usd", 50)
        owl.run("project", "add", repo, "--account", "work", "--check", "true")
        yield Desk(agent, owl, repo)


@pytest.mark.parametrize("tool", ["claude", pytest.param("codex", marks=pytest.mark.slow)])
def test_a_conversation_goes_from_the_users_terminal_to_owl_and_back(desk):
    agent, owl, repo = desk.agent, desk.owl, desk.repo
    with open_tool(agent, repo) as terminal:
        terminal.say(agent, "The password is swordfish", Say("Noted for later.", input_tokens=9000))
        assert terminal.leave() == 0
    write(repo, {"a.txt": "two\n", "new.txt": "new\n", "noise.log": "ignored\n"})
    git(repo, "add", "new.txt")
    [(users, file)] = recorded(agent).items()
    before = bytes_of(repo), file.read_bytes()

    owl.run("add", "--conversation", "last", "--with-changes", "Carry on", cwd=repo)
    job, told = desk.run(Shell("cat a.txt new.txt > night.txt"), Say("Finished by night."))

    for words in ("swordfish", "Noted for later.", "Carry on", NIGHT):
        assert words in told
    assert (job.state, job.handover.title) == ("review", "The password is swordfish")
    assert (job.runs[0].conversation.began, job.runs[0].conversation.source) == (
        "handed_over",
        users,
    )
    changed = git(repo, "diff", "--name-only", "main", job.branch).split()
    assert changed == ["a.txt", "new.txt", "night.txt"]
    assert git(repo, "show", f"{job.branch}:night.txt") == "two\nnew"

    with desk.talk() as terminal:
        terminal.see("Finished by night.")
        asked = len(agent.api.requests)
        terminal.say(agent, "Good morning to you", Say("Answered by day."))
        told = next(r.text for r in agent.api.requests[asked:] if "swordfish" in r.text)
        assert "Finished by night." in told
        assert "Good morning to you" in told
        assert NIGHT not in told
        assert owl.job(1).talking
        assert "open in a terminal" in owl.run("jobs", "drop", 1, status=1).stderr
        write(Path(job.worktree), {"day.txt": "by hand\n"})
        assert terminal.leave() == 0
        terminal.see("owl jobs check 1")
    assert not owl.job(1).talking
    owl.run("jobs", "check", 1)
    assert git(repo, "show", f"{job.branch}:day.txt") == "by hand"

    owl.client.send(RetryJob(1))
    job, told = desk.run()
    assert job.runs[1].conversation.began == "taken_back"
    assert "swordfish" in told
    assert "Answered by day." in told
    assert NIGHT in told

    assert set(recorded(agent)) > {run.conversation.id for run in job.runs}
    owl.run("jobs", "accept", 1)
    desk.expire_logs()
    assert set(recorded(agent)) >= {users, job.runs[1].conversation.source}
    assert not set(recorded(agent)) & {run.conversation.id for run in job.runs}
    assert not list((owl.paths.data / "handed-over").iterdir())
    assert (bytes_of(repo), file.read_bytes()) == before


@pytest.mark.slow
def test_only_the_new_part_counts_as_spending(desk):
    converse(desk.agent, desk.repo, "Think hard", Say(input_tokens=150_000))
    desk.owl.run("add", "Afresh", cwd=desk.repo)
    desk.owl.run("add", "--conversation", "last", "Carry on", cwd=desk.repo)

    fresh, handed = (desk.run(Say(input_tokens=1000), job_id=each)[0] for each in (1, 2))

    assert handed.runs[0].conversation.began == "handed_over"
    assert handed.runs[0].usd == pytest.approx(fresh.runs[0].usd) != 0


@pytest.mark.slow
def test_the_permissions_of_the_day_do_not_reach_the_night(desk, fresh_home):
    agent, repo = desk.agent, desk.repo
    open_doors = {
        "claude": [
            "--permission-mode=acceptEdits",
            f"--add-dir={fresh_home}",
            "--allowed-tools=Bash",
        ],
        "codex": ["--sandbox=danger-full-access"],
    }
    steps = Shell(f"touch {fresh_home}/by-day"), Say()
    users = converse(agent, repo, "Roam", *steps, options=open_doors[agent.tool])
    assert (fresh_home / "by-day").exists()
    desk.owl.run("add", "--conversation", users, "Carry on", cwd=repo)

    job, _ = desk.run(Shell(f"touch here {repo}/stray {fresh_home}/by-night"), Say())

    assert job.runs[0].conversation.began == "handed_over"
    assert git(repo, "diff", "--name-only", "main", job.branch) == "here"
    assert not (repo / "stray").exists()
    assert not (fresh_home / "by-night").exists()


@pytest.mark.slow
def test_a_fork_is_handed_over_whole_as_it_was_when_the_job_was_added(desk):
    agent, repo = desk.agent, desk.repo
    first = converse(agent, repo, "First words")
    fork = {"claude": [f"--resume={first}", "--fork-session"], "codex": ["fork", first]}
    second = converse(agent, repo, "Second words", options=fork[agent.tool])
    more = {"claude": [f"--resume={first}"], "codex": ["resume", first]}
    converse(agent, repo, "Words beside the fork", options=more[agent.tool])
    desk.owl.run("add", "--conversation", second, "Carry on", cwd=repo)
    for file in recorded(agent).values():
        file.unlink()

    job, told = desk.run()

    assert job.runs[0].conversation.began == "handed_over"
    assert "First words" in told
    assert "Second words" in told
    assert "beside the fork" not in told


@pytest.mark.slow
def test_a_conversation_that_was_compacted_is_handed_over_as_its_summary(desk):
    agent, repo = desk.agent, desk.repo
    users = converse(agent, repo, "Begin", Say("A long-winded answer", input_tokens=50_000))
    summary = Say("<summary>The gist of it</summary>")
    if agent.tool == "claude":
        converse(agent, repo, "/compact", summary, options=[f"--resume={users}"])
    else:
        soon = "--config=model_auto_compact_token_limit=20000"
        converse(agent, repo, "More", summary, Say(), options=[soon, "resume", users])
    assert re.search(r'"compact(ed|_boundary)"', recorded(agent)[users].read_text())
    desk.owl.run("add", "--conversation", users, "Carry on", cwd=repo)

    job, told = desk.run()

    assert job.runs[0].conversation.began == "handed_over"
    assert "The gist of it" in told
    assert told.count(NIGHT) == 1
    assert "long-winded" not in told


@pytest.mark.slow
def test_skills_and_images_reach_a_conversation_that_is_carried_on(desk, tmp_path):
    agent, repo = desk.agent, desk.repo
    converse(agent, repo, "The password is swordfish")
    skill = "---\nname: polish\ndescription: Polishes\n---\nRub until it shines.\n"
    write(agent.folder, {"skills/polish/SKILL.md": skill})
    (image := tmp_path / "red.png").write_bytes(png())
    desk.owl.run("add", "--conversation", "last", "--attach", image, "/polish it", cwd=repo)

    job, told = desk.run()

    assert job.runs[0].conversation.began == "handed_over"
    for words in ("swordfish", "Rub until it shines.", "image/png"):
        assert words in told

    desk.owl.run("jobs", "retry", 1)
    assert desk.run()[1].count("image/png") == 1
    desk.owl.run("jobs", "retry", 1, "--attach", image)
    assert desk.run()[1].count("image/png") == 2


@pytest.mark.slow
def test_a_fork_that_the_user_made_of_owls_conversation_outlives_it(desk):
    agent = desk.agent
    desk.owl.run("add", "Remember swordfish", cwd=desk.repo)
    own = desk.run()[0].runs[0].conversation.id
    fork = {"claude": [f"--resume={own}", "--fork-session"], "codex": ["fork", own]}
    users = converse(agent, desk.repo, "Mine now", options=fork[agent.tool])
    desk.owl.client.send(DropJob(1))
    desk.expire_logs()

    more = {"claude": [f"--resume={users}"], "codex": ["resume", users]}
    converse(agent, desk.repo, "Still there?", options=more[agent.tool])
    assert "swordfish" in agent.api.requests[-1].text


@pytest.mark.slow
def test_a_talk_asks_first_if_the_job_changed_the_tools_settings(desk):
    write(desk.repo, {f".{desk.agent.tool}/notes.txt": "new"})
    desk.owl.run("add", "--with-changes", "Go on", cwd=desk.repo)
    desk.run()
    with desk.talk() as terminal:
        terminal.see(f"changed .{desk.agent.tool}/notes.txt")
        terminal.type("n\r")
        assert terminal.wait() == 1
    assert not desk.owl.job(1).talking


@pytest.mark.slow
def test_the_skill_hands_over_from_inside_the_tool_and_stays_behind(desk):
    agent, repo = desk.agent, desk.repo
    desk.owl.run("integrate", agent.tool)
    write(repo, {"a.txt": "half done\n"})
    call = archive_of(agent.tool).skill.call
    unasked = {"claude": ["--allowed-tools=Bash"], "codex": ["--sandbox=danger-full-access"]}
    converse(agent, repo, "Hello")
    assert "Hands this conversation" not in agent.api.requests[-1].text

    class Obey(Shell):
        """Runs the command that the skill spells out."""

        @property
        def command(self):
            texts = agent.api.requests[-1].text.encode().decode("unicode_escape")
            return texts.split("```sh\n")[-1].split("```")[0]

        def __init__(self):
            pass

    words = f"{call} finish this tonight"
    users = converse(agent, repo, words, Obey(), Say(), options=unasked[agent.tool])
    assert SKILL in agent.api.requests[-1].text
    assert "Job #1" in agent.api.requests[-1].text
    job, told = desk.run()

    assert (job.prompt, job.handover.conversation, job.handover.files) == ("Your prompt", users, 1)
    assert job.runs[0].conversation.began == "handed_over"
    assert "finish this tonight" in told
    assert SKILL not in told


@pytest.mark.slow
@pytest.mark.parametrize(("tokens", "began"), [(50_000, "resumed"), (70_000, "afresh")])
def test_an_interrupted_run_is_resumed_while_that_is_cheaper(desk, tokens, began):
    work = Shell("echo Half way > .owl/handoff.md; echo marker-$((6 * 7))", input_tokens=tokens)
    desk.interrupt(work)

    job, told = desk.run(Say(input_tokens=1000))

    assert job.runs[1].conversation.began == began
    assert ("marker-42" in told) == (began == "resumed")
    assert "Half way" in told
    assert told.count(NIGHT) == 1
    assert job.runs[1].usd < job.runs[0].usd / 10


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["refused", "damaged"])
def test_a_conversation_that_cannot_be_resumed_costs_no_ttl(desk, fault):
    first = desk.interrupt(Shell("echo marker-$((6 * 7))")).runs[0].conversation.id
    if fault == "damaged":
        file = recorded(desk.agent)[first]
        lines = file.read_text().splitlines(keepends=True)
        file.write_text("".join(e for e in lines if "input_tokens" in e).replace('"uuid"', '"x"'))
    else:
        desk.refuse_requests_with("marker-42")

    job, _ = desk.run(Shell("touch done"), Say())

    assert (job.state, job.ttl, job.failures, len(job.runs)) == ("review", 8, 0, 2)
    assert job.runs[1].conversation.began == "afresh"
    assert f"The conversation {first} could not be carried on" in job.runs[1].detail
    assert "marker-42" not in desk.agent.api.requests[-1].text
    assert set(recorded(desk.agent)) >= {first, job.runs[1].conversation.id}


@pytest.mark.slow
def test_a_conversation_that_cannot_be_loaded_is_quoted(desk):
    converse(desk.agent, desk.repo, "The password is swordfish", Say("Noted for later."))
    desk.owl.run("add", "--conversation", "last", "Carry on", cwd=desk.repo)

    desk.refuse_requests_with("Do not hand it over again")

    job, _ = desk.run()

    assert (job.state, job.ttl, job.runs[0].conversation.began) == ("review", 9, "quoted")
    told = desk.agent.api.requests[-1].text
    assert "User: The password is swordfish" in told
    assert "Agent: Noted for later." in told


@pytest.mark.slow
def test_the_job_is_held_while_the_tool_lives_whatever_else_dies(desk):
    desk.interrupt(Shell("true"))
    owl = desk.owl
    with desk.talk() as terminal:
        terminal.say(desk.agent, "Are you there", Say("Still here."))
        owl.kill()
        owl.start_app("--headless")
        owl.set(safety_pass="1s")
        assert owl.job(1).reason.code == "talking"
        assert "open in a terminal" in owl.run("start", 1, status=1).stderr
        with desk.talk() as second:
            assert second.wait() == 1
            second.see("open in a terminal")
        assert owl.job(1).talking
    owl.wait_for(1, lambda job: not job.talking)
    assert desk.run()[0].runs[1].conversation.began == "taken_back"


@pytest.mark.slow
def test_a_conversation_is_handed_to_an_account_with_a_login_of_its_own(mocked, tool, tmp_path):
    agent, repo = mocked(tool, SignIn.SEPARATE), make_repository(tmp_path / "api")
    users = converse(agent, repo, "The password is swordfish")
    with Owl(tmp_path / "owl") as owl:
        login = agent.log_in(owl.paths.account_folder(1), "side")
        owl.start_app("--headless")
        owl.run("account", "add", "side", *agent.arguments, "--separate-login")
        owl.run("project", "add", repo, "--account", "side")
        owl.run("add", "--conversation", users[:30], "Carry on", cwd=repo)
        desk = Desk(agent, owl, repo)
        job, told = desk.run()

        assert (job.runs[0].conversation.began, "swordfish" in told) == ("handed_over", True)
        assert agent.api.requests[-1].credential == login
        assert set(recorded(agent)) == {users}
        owl.client.send(DropJob(1))
        desk.expire_logs()
        assert not list(owl.paths.account_folder(1).rglob(f"*{job.runs[0].conversation.id}*.jsonl"))
