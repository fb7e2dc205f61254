"""What becomes of a clash between two Jobs when one of them is decided."""

from pathlib import Path

import pytest

from tests.support.repositories import add_remote, commit


@pytest.mark.parametrize("decision", ["drop", "retry"])
def test_a_clash_outlasts_a_decision_on_any_job_but_its_rival(owl, api, decision):
    api.jobs("touch unrelated", "rm lib", "touch uses-lib", "echo 4 > a.txt", "echo 5 > a.txt")
    owl("rehearse", status=None)
    assert [owl.job(n)["verdict"] for n in (3, 5)] == ["failed", "failed"]

    owl("jobs", decision, 1)
    assert [owl.job(n)["verdict"] for n in (3, 5)] == ["caution", "caution"]
    assert "#2" in api.evidence(3)["clashed_before"]

    owl("jobs", decision, 2)
    assert [owl.job(n)["verdict"] for n in (3, 5)] == ["ready", "caution"]


CLASHING = {
    "conflict": ("echo 1 > a.txt", "echo 2 > a.txt"),
    "failure": ("rm lib", "touch uses-lib"),
}


@pytest.mark.parametrize(
    ("clash", "accepted", "flags"),
    [("conflict", 1, ["--pr"]), ("conflict", 2, []), ("failure", 1, []), ("failure", 2, ["--pr"])],
)
def test_a_clash_outlasts_accepting_either_job_without_a_merge(owl, api, clash, accepted, flags):
    add_remote(api.path, owl.folder / "origin.git")
    api.jobs(*CLASHING[clash], "touch unrelated")
    owl("rehearse", status=None)
    other = 3 - accepted

    owl("jobs", "accept", accepted, *flags)

    assert owl.job(other)["verdict"] == "caution"
    assert f"#{accepted}" in api.evidence(other)["clashes_with_accepted"]
    commit(api.path, {"later": ""})
    owl("rehearse")  # which no longer has the accepted Job
    assert [(job["id"], job["code"]) for job in owl.json("land")["left"]] == [
        (other, "clashes_with_accepted")
    ]
    assert f"Warning: It clashes with #{accepted}" in owl("land", other).words
    owl("jobs", "reopen", other, "--unmerge")
    assert "clashes_with_accepted" in api.evidence(other)


def test_merging_the_job_that_was_set_aside_leaves_its_rival_in_doubt(owl, api):
    api.jobs(*CLASHING["conflict"])
    owl("rehearse", status=None)

    owl("land", 2)

    assert owl.job(1)["verdict"] == "caution"


def test_a_clash_with_an_accepted_job_ends_once_it_passes_on_a_base_with_that_work(owl, api):
    api.jobs(*CLASHING["failure"])
    owl("rehearse", status=None)
    owl("jobs", "accept", 1)
    api.git("merge", owl.job(1)["branch"])
    commit(api.path, {"lib": "back\n"})
    assert owl.job(2)["verdict"] == "caution"

    owl("rehearse")

    assert owl.job(2)["verdict"] == "ready"


def test_a_clash_with_an_accepted_job_ends_when_that_is_reopened_and_dropped(owl, api):
    api.jobs(*CLASHING["conflict"])
    owl("rehearse", status=None)
    owl("jobs", "accept", 2)

    owl("jobs", "reopen", 2)
    assert "#2" in api.evidence(1)["clashed_before"]
    owl("jobs", "drop", 2)
    assert owl.job(1)["verdict"] == "ready"


def test_a_retry_is_told_of_a_clash_with_an_accepted_job(owl, api):
    api.jobs("echo $$ > a.txt", "echo 2 > a.txt")
    owl("rehearse", status=None)
    owl("jobs", "accept", 2)

    owl("jobs", "retry", 1)
    owl("start", 1, "--wait")

    briefing = Path(owl.job(1)["runs"][-1]["briefing"]).read_text()
    assert owl.job(2)["changes"]["commit"] in briefing
    assert "clashes_with_accepted" not in api.evidence(1)
