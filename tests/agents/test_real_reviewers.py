"""Each real program reviews the other's work, through the real app."""

from contextlib import ExitStack

import pytest

from owl_desktop.control.accounts import AccountOptions, AddAccount, ListAccounts
from owl_desktop.control.app import SetSetting, StartShift
from owl_desktop.control.jobs import AddJob
from owl_desktop.control.projects import AddProject, ProjectOptions
from tests.support.agents import MODELS, PROGRAMS, TOOLS
from tests.support.mock_api import Limit, Say, Shell, Usage, answer_steps
from tests.support.owl_process import Owl
from tests.support.repositories import git, make_repository

FINDING = {"severity": "serious", "path": "b.txt", "line": 1, "text": "Off by one"}


class Pair:
    def __init__(self, owl, worker, reviewer, repo):
        self.owl, self.worker, self.reviewer, self.repo = owl, worker, reviewer, repo
        send = owl.client.send
        send(SetSetting("require_power", "false"))
        send(SetSetting("min_free_disk", "0"))
        for name, agent in (("work", worker), ("critic", reviewer)):
            options = AccountOptions(program=str(PROGRAMS[agent.tool]), env=agent.env)
            send(AddAccount(name, agent.tool, options))
        review = {"reviewer": "critic", "review_model": MODELS[reviewer.tool][1]}
        send(AddProject(ProjectOptions(path=str(repo), account="work", checks=("true",), **review)))
        send(AddJob(prompt="Count to ten", project=repo.name))

    def night(self, *reviews, until):
        first = (Shell("echo 9 > b.txt"), Say("Trust me"))
        self.worker.api.play(*first, Shell("echo 10 > b.txt"), Say("Mended"))
        self.reviewer.api.play(*reviews)
        self.owl.client.send(StartShift())
        return self.owl.wait_for(
            1, lambda job: job.inspections and not job.inspection and until(job)
        )


@pytest.fixture
def pair(tool, mocked, tmp_path):
    """`tool` is the reviewer's."""
    (other,) = set(TOOLS) - {tool}
    agents = mocked(other), mocked(tool)
    with ExitStack() as stack:
        owl = stack.enter_context(Owl(tmp_path / "owl"))
        owl.start_app("--headless")
        yield Pair(owl, *agents, make_repository(tmp_path / "api"))


@pytest.mark.parametrize("tool", ["claude", pytest.param("codex", marks=pytest.mark.slow)])
def test_a_serious_finding_is_mended_in_the_night(pair, tool):
    objection = answer_steps(tool, {"findings": [FINDING]}, usage=Usage(five_hour=15))[:1]
    approval = answer_steps(tool, {"findings": []})
    job = pair.night(*objection, *approval, until=lambda job: len(job.inspections) == 2)

    assert (job.state, job.ttl, job.opinion.mend) == ("review", 8, "passed")
    assert (job.opinion.status, job.opinion.findings) == ("given", ())
    assert git(pair.repo, "show", f"{job.branch}:b.txt") == "10"
    assert "Off by one" in pair.worker.api.requests[-1].text
    first, *_, last = pair.reviewer.api.requests
    assert first.body["model"] == MODELS[tool][1]
    assert "Count to ten" in first.text
    assert "-9\\n+10" in last.text
    assert "Trust me" not in first.text + last.text
    assert job.inspections[0].five_hour_percent == pytest.approx(3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("steps", "status", "reason"),
    [
        ([Say("Approved.")], "none", None),
        ([Limit()], "waiting", {"account_held", "ceiling"}),
        ([Shell("true", usage=Usage(five_hour=90)), Shell("sleep 5")], "waiting", {"ceiling"}),
    ],
    ids=["prose", "usage limit", "ceiling"],
)
def test_a_reviewer_that_does_not_answer_costs_the_job_nothing(pair, steps, status, reason):
    job = pair.night(*steps, until=lambda job: True)

    assert (job.state, job.ttl, job.opinion.status) == ("review", 9, status)
    work, critic = pair.owl.client.send(ListAccounts())
    assert work.reason is None
    assert critic.reason.code in reason if reason else critic.reason is None
