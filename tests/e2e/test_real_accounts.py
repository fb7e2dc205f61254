"""How each answer of a real Agent's server leaves the Job and its Account."""

import threading

import pytest

from owl_desktop.control.accounts import (
    AccountOptions,
    AddAccount,
    ListAccounts,
    ProbeAccount,
)
from owl_desktop.control.app import SetSetting, StartShift
from owl_desktop.control.jobs import AddJob
from owl_desktop.control.projects import AddProject, ProjectOptions
from tests.support.agents import PROGRAMS, TOOLS, MockedAgent
from tests.support.mock_api import OUTAGE, UNAUTHORIZED, Create, Limit, Say, Shell, Usage
from tests.support.owl_process import Owl
from tests.support.repositories import files_at, make_repository

NEVER = threading.Event()
WORK = Create("half.txt", "Half done")


class Night:
    """A running app with one Account, on which two Jobs are queued."""

    def __init__(self, owl, agent, repo):
        self.owl, self.api, self.repo = owl, agent.api, repo
        send = owl.client.send
        options = AccountOptions(program=str(PROGRAMS[agent.tool]), env=agent.env)
        send(SetSetting("require_power", "false"))
        send(AddAccount("work", agent.tool, options))
        send(AddProject(ProjectOptions(path=str(repo), account="work", checks=("true",))))
        for prompt in ("First", "Second"):
            send(AddJob(prompt=prompt, project=repo.name))

    def play(self, *steps):
        """Starts a Shift, and returns the first Job once its Run has ended."""
        self.api.play(*steps)
        self.owl.client.send(StartShift())
        return self.after_runs(1)

    def after_runs(self, count):
        return self.owl.wait_for(1, lambda job: job.ttl == 10 - count)

    def probe(self, trouble=None):
        """Why the Account cannot be used, after a probe that met that trouble."""
        self.api.trouble = trouble
        return self.owl.client.send(ProbeAccount("work")).reason

    @property
    def account(self):
        return self.owl.client.send(ListAccounts())[0]

    def assert_waiting(self, job, causes, reasons):
        """The Run was interrupted with its work kept, and the other Job has paid nothing."""
        assert job.runs[-1].outcome == "interrupted"
        assert job.runs[-1].cause in causes
        assert (job.state, job.position, job.failures) == ("pending", 1, 0)
        assert WORK.path in files_at(self.repo, job.branch)
        other = self.owl.job(2)
        assert (other.state, other.ttl) == ("pending", 10)
        assert job.reason.code == other.reason.code == self.account.reason.code
        assert job.reason.code in reasons


@pytest.fixture(params=TOOLS)
def night(request, tmp_path, fresh_home):
    with MockedAgent(request.param, fresh_home) as agent, Owl(tmp_path / "owl") as owl:
        owl.start_app("--headless")
        yield Night(owl, agent, make_repository(tmp_path / "api"))


def test_a_ceiling_reached_in_mid_run_interrupts_it_until_the_reset(night):
    usage = Usage(five_hour=81)

    job = night.play(WORK, Shell("true", usage=usage), Say(gate=NEVER))

    night.assert_waiting(job, {"ceiling"}, {"ceiling"})
    assert job.reason.until.timestamp() == usage.five_hour_resets_at
    assert [window.percent for window in night.account.windows] == [81, 34]
    assert job.runs[0].five_hour_percent == 81 - 12


def test_a_usage_limit_holds_the_account_until_its_reset(night):
    limit = Limit()

    job = night.play(WORK, limit)

    # A reading of 100% comes just before the refusal, and may end the Run first.
    night.assert_waiting(job, {"usage_limit", "ceiling"}, {"ceiling"})
    assert job.reason.until.timestamp() == limit.resets_at


def test_paid_overage_stops_an_agent_that_would_carry_on(night):
    usage = Usage(overage=True)

    job = night.play(WORK, Shell("true", usage=usage), Say(gate=NEVER))

    night.assert_waiting(job, {"usage_limit"}, {"account_held", "ceiling"})
    assert job.reason.until.timestamp() == usage.five_hour_resets_at


def test_a_401_and_an_outage_each_hold_the_account_until_a_probe_gets_through(night):
    night.assert_waiting(night.play(WORK, UNAUTHORIZED), {"sign_in"}, {"sign_in"})
    assert night.probe(UNAUTHORIZED).code == "sign_in"

    night.api.play(OUTAGE)
    night.probe()
    night.assert_waiting(night.after_runs(2), {"outage"}, {"account_held"})
    assert night.probe(OUTAGE).code == "account_held"

    night.api.play(Say("Finished."))
    night.probe()
    job = night.after_runs(3)
    assert (job.state, job.checks_passed, job.runs[-1].summary) == ("review", 1, "Finished.")


def test_an_agent_that_was_denied_and_changed_nothing_is_blocked(night, fresh_home):
    job = night.play(Create(str(fresh_home / "stray"), "x"), Say())

    assert (job.state, job.runs[0].outcome, job.runs[0].cause) == ("blocked", "failed", "denied")
    assert "stray" in job.detail or "outside of the project" in job.detail
    assert not (fresh_home / "stray").exists()
    assert night.account.reason is None
