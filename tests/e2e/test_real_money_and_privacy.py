"""The whole app with the real tools: nothing is spent or sent unasked."""

import json
from pathlib import Path

import pytest

from owl_desktop.control.accounts import AccountOptions, AddAccount, ListAccounts
from owl_desktop.control.app import SetSetting, StartShift
from owl_desktop.control.jobs import AddJob, JobOptions
from owl_desktop.control.projects import AddProject, ProjectOptions
from owl_desktop.core.accounts import SignIn
from tests.support.agents import MODELS, PROGRAMS, TOOLS, MockedAgent, other_version
from tests.support.mock_api import Create, ModelLimit, Say, Shell
from tests.support.owl_process import Owl
from tests.support.repositories import git, make_repository, write
from tests.support.waiting import wait_until


class Setup:
    def __init__(self, owl, agent, repo):
        self.owl, self.agent, self.api, self.repo = owl, agent, agent.api, repo
        self.send = owl.client.send

    def add_account(self, program=None, **options):
        program = program or str(PROGRAMS[self.agent.tool])
        options = AccountOptions(program=program, env=self.agent.env, **options)
        self.send(AddAccount("work", self.agent.tool, options))

    def add_project(self, **options):
        self.send(AddProject(ProjectOptions(path=str(self.repo), account="work", **options)))

    def add_job(self, prompt="Work", **options):
        job = AddJob(prompt=prompt, project=self.repo.name, options=JobOptions(**options))
        self.send(job)

    @property
    def account(self):
        return self.send(ListAccounts())[0]

    def shown(self):
        return " ".join(self.owl.run("account", "show", "work").stdout.split())


@pytest.fixture(params=TOOLS)
def setup(request, tmp_path, fresh_home):
    with MockedAgent(request.param, fresh_home) as agent, Owl(tmp_path / "owl") as owl:
        owl.start_app("--headless")
        owl.client.send(SetSetting("require_power", "false"))
        owl.client.send(SetSetting("retry_delay", "0s"))
        yield Setup(owl, agent, make_repository(tmp_path / "api"))


def test_a_login_that_pays_by_use_waits_for_a_ceiling_and_then_keeps_to_it(setup):
    model = MODELS[setup.agent.tool][1]
    setup.agent.pay_by_use()
    setup.agent.choose(model, "low")
    setup.add_account()
    setup.add_project()
    setup.add_job()

    assert f"pays by use model {model}, at low effort" in setup.shown()
    assert "owl account set work --daily-usd" in setup.owl.run("start", 1, status=1).stderr
    assert (setup.owl.job(1).ttl, setup.api.requests, setup.api.probes) == (10, [], [])

    setup.api.play(Shell("sleep 600", input_tokens=100_000))
    setup.owl.run("account", "set", "work", "--daily-usd", "0.1")
    setup.send(StartShift())
    job = setup.owl.wait_for(1, lambda job: job.ttl == 9)
    assert (job.runs[0].cause, job.reason.code) == ("ceiling", "ceiling")


def test_a_login_that_changes_after_the_probe_spends_nothing(setup):
    setup.add_account()
    setup.add_project()
    setup.owl.run("account", "check", "work")
    assert "pays by subscription model the tool’s default model" in setup.shown()

    setup.agent.pay_by_use()
    setup.add_job()
    setup.send(StartShift())
    job = setup.owl.wait_for(1, lambda job: job.ttl == 9)
    assert (job.reason.code, setup.api.requests) == ("needs_ceiling", [])


def test_a_limit_on_one_model_holds_only_the_jobs_that_want_it(setup):
    limited, other = MODELS[setup.agent.tool]
    setup.agent.choose(limited, "low")
    setup.add_account()
    setup.add_project()
    for options in ({"model": limited}, {}, {"model": other}):
        setup.add_job(**options)
    setup.api.play(ModelLimit(), Say())
    setup.send(StartShift())
    setup.owl.wait_for(3, "review")

    held = [setup.owl.job(job_id) for job_id in (1, 2)]
    assert [(job.ttl, job.reason.code) for job in held] == [(9, "model_limit"), (10, "model_limit")]
    assert setup.account.reason is None
    assert [limit.text for limit in setup.account.model_limits] == [held[0].reason.text]


def test_a_tool_that_rejects_a_flag_costs_no_attempt_and_its_version_is_named(setup, tmp_path):
    flag = {"claude": "--permission-mode", "codex": "--color"}[setup.agent.tool]
    setup.add_account(other_version(setup.agent.tool, tmp_path / "older", flag))
    setup.add_project()
    setup.add_job()
    setup.send(StartShift())
    reason = wait_until(lambda: setup.account.reason, "the probe", 120)

    assert (reason.code, setup.owl.job(1).ttl) == ("incompatible", 10)
    assert f"{setup.agent.tool} {setup.account.version}," in reason.text
    assert setup.account.version.count(".") == 2


def test_only_the_users_own_words_make_a_tool_send_a_file(setup, fresh_home, tmp_path):
    kinds = ("check", "setup", "handoff", "issue", "branch", "note")
    for kind in kinds:
        skill = f"---\nname: {kind}\ndescription: A skill\n---\nCONTENT-{kind}"
        write(fresh_home, {kind: f"CONTENT-{kind}", f".agents/skills/{kind}/SKILL.md": skill})
    write(setup.repo, {kind: f"CONTENT-{kind}" for kind in kinds})
    git(setup.repo, "add", ".")
    git(setup.repo, "commit", "-qm", "Add files")

    def marker(kind):
        return f"planted-{kind} @{kind} @~/{kind} @{fresh_home}/{kind} ${kind}"

    write(tmp_path, {kind: marker(kind) for kind in kinds})
    once = f"test -e {tmp_path}/tried || {{ touch {tmp_path}/tried; cat {tmp_path}/setup; false; }}"
    check = f"test ! -e new || {{ cat {tmp_path}/check; false; }}"
    branch = "planted-branch/@branch/$branch"
    git(setup.repo, "branch", "-m", branch)
    setup.add_account()
    setup.add_project(base=branch, setup=(once,), checks=(check,))
    issue = {"number": 1, "title": "A bug", "body": marker("issue"), "url": "https://a.invalid/1"}
    setup.owl.run("import", "-", "--project", "api", stdin=json.dumps([issue]))
    leave = f"git branch > new; cat new {tmp_path}/handoff > .owl/handoff.md"
    setup.api.play(Shell(leave), Say())
    setup.send(StartShift())
    setup.owl.wait_for(1, "blocked")
    assert "CONTENT" not in "".join(request.text for request in setup.api.requests)

    setup.api.play(Shell("rm new"), Create("other", "x"), Say())
    setup.owl.run("jobs", "retry", 1, "--note", "See @note and $note")
    setup.owl.wait_for(1, "review")
    sent = "".join(request.text for request in setup.api.requests)
    assert [kind for kind in kinds if f"planted-{kind}" in sent] == list(kinds[:-1])
    assert [kind for kind in kinds if f"CONTENT-{kind}" in sent] == ["note"]


def test_an_agent_cannot_read_owls_database(setup):
    setup.add_account()
    setup.add_project()
    setup.add_job()
    setup.add_job("Another Job's PRIVATE-prompt", manual=True)
    search = f"sh -c 'cat {setup.owl.paths.database}*' | grep -ao 'PRIV.*-prompt'"
    setup.api.play(Shell(f"{search}; echo tried > new"), Say())
    setup.send(StartShift())

    assert setup.owl.wait_for(1, "review").runs[0].cause == "passed"
    assert "PRIVATE-prompt" not in setup.api.requests[-1].text


def test_removing_an_account_has_its_tool_log_out_of_only_that_login(setup, tmp_path):
    agent, left = setup.agent, tmp_path / "left"
    login = {"claude": ".credentials.json", "codex": "auth.json"}[agent.tool]
    folder = setup.owl.paths.account_folder(1)
    program = tmp_path / "watched"
    program.write_text(f'#!/bin/sh\n{PROGRAMS[agent.tool]} "$@" && ls -A {folder} > {left}\n')
    program.chmod(0o755)
    setup.add_account(str(program), sign_in=SignIn.SEPARATE)
    agent.log_in(folder, "colleague")
    setup.owl.run("account", "check", "work")
    assert login in left.read_text().split()

    assert setup.owl.run("account", "remove", "work").stdout.strip() == "Removed work."
    assert login not in left.read_text().split()
    assert not folder.exists()
    assert Path(agent.folder, login).exists()
