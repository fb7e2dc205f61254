"""Opening and updating a pull request with the real `gh`, against a mock of GitHub."""

import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.core.projects import Delivery
from tests.support.mock_github import HOST, MockGitHub
from tests.support.repositories import commit, git

PR = Delivery.PULL_REQUEST


@pytest.fixture
def github(tmp_path, monkeypatch):
    with MockGitHub(tmp_path) as mock:
        mock.sign_in(monkeypatch)
        yield mock


@pytest.fixture
def origin(github, repo):
    return github.add_remote(repo, "origin", "me")


def test_it_has_the_summary_and_the_checks_in_the_bases_template(bench, repo, github, origin):
    commit(repo, {".github/PULL_REQUEST_TEMPLATE.md": "## Summary\n\n- [ ] I signed the CLA\n"})
    git(repo, "push")
    bench.configure(checks=("true", "! grep -s broken x"))
    job = bench.add("--force $(date)")
    job.run("sed -i 's/\\[ ]/[x]/' .github/*; echo broken > x; echo It greets now.")

    assert job.deliver(PR).url == f"http://{HOST}/me/api/pull/1"

    (pull,) = github.pulls
    assert pull["title"] == "--force $(date)"
    assert (pull["baseRefName"], pull["headRefName"]) == ("main", job.branch)
    assert pull["body"].startswith("## Summary\n\nIt greets now.\n\n- [ ] I signed the CLA\n")
    for words in ("Passed: `` true", "Failed: `` ! grep", "```\nbroken\n```"):
        assert words in pull["body"]


def test_a_fork_gets_the_branch_and_the_upstream_the_pull_request(bench, repo, github, origin):
    upstream = github.add_remote(repo, "upstream", "org")
    job = bench.finished()
    namesake = {"into": "org", "headRefName": job.branch, "headRepositoryOwner": {"login": "other"}}
    github.pulls.append(namesake | {"number": 1, "url": "theirs", "state": "OPEN", "body": ""})

    assert job.deliver(PR).url == f"http://{HOST}/org/api/pull/2"

    assert github.pulls[1]["headRepositoryOwner"] == {"login": "me"}
    assert git(origin, "rev-parse", job.branch) == job.changes.head
    assert git(upstream, "branch", "--list", "owl/*") == ""


@pytest.mark.parametrize("trouble", ["signed out", "refused"])
def test_if_gh_cannot_open_it_the_hosts_page_can(bench, repo, github, origin, monkeypatch, trouble):
    github.add_remote(repo, "upstream", "org")
    github.refusal = "The repository is archived"
    if trouble == "signed out":
        monkeypatch.delenv("GH_TOKEN")
    job = bench.finished("touch x; echo It greets now.")

    delivered = job.deliver(PR)

    assert delivered.url.startswith(f"http://{HOST}/org/api/compare/main...me:{job.branch}?")
    assert "It+greets+now." in delivered.url
    assert (github.refusal in delivered.message) == (trouble == "refused")
    description = bench.paths.job_logs(1) / "pull-request.md"
    assert str(description) in delivered.message
    assert description.read_text().startswith("It greets now.")


def test_gh_sends_no_token_to_a_host_that_it_does_not_know(bench, github, origin, monkeypatch):
    monkeypatch.setenv("GH_HOST", "work.invalid")
    monkeypatch.setenv("GH_ENTERPRISE_TOKEN", "dummy-token-for-work")

    assert "/compare/" in bench.finished().deliver(PR).url
    assert github.requests == []


def test_it_aims_at_that_of_the_job_that_it_builds_on(bench, github, origin):
    parent = bench.finished()
    child = bench.finished("touch child", parent=parent)
    with pytest.raises(OwlError, match="builds on"):
        child.deliver(PR)

    parent.deliver(PR)
    child.deliver(PR)

    assert [pull["baseRefName"] for pull in github.pulls] == ["main", parent.branch]


def test_an_update_renews_the_description_unless_someone_has_edited_it(bench, github, origin):
    job = bench.finished("touch x; echo First.")
    job.deliver(PR)
    (pull,) = github.pulls

    job.run("touch y; echo Second.")
    assert job.deliver(PR).url == pull["url"]
    assert pull["body"].startswith("Second.")

    pull["body"] += "Mine."
    job.run("touch z; echo Third.")
    assert "description stays" in job.deliver(PR).message
    assert pull["body"].endswith("Mine.")
    assert github.pulls == [pull]


def test_a_description_is_still_renewed_after_an_update_failed(bench, github, origin, monkeypatch):
    job = bench.finished("touch x; echo First.")
    job.deliver(PR)
    job.run("touch y; echo Second.")
    with monkeypatch.context() as signed_out:
        signed_out.delenv("GH_TOKEN")
        job.deliver(PR)
    (pull,) = github.pulls
    assert pull["body"].startswith("First.")

    job.run("touch z; echo Third.")
    job.deliver(PR)

    assert pull["body"].startswith("Third.")
