import pytest

from owl_desktop.git.remotes import pull_request_page, push_remote
from tests.support.repositories import git

COMPARE = "/team/api/compare/main...owl/1-x?"


@pytest.mark.parametrize(
    ("remote", "start"),
    [
        ("git@example.invalid:team/api.git", f"https://example.invalid{COMPARE}"),
        ("ssh://git@example.invalid:2222/team/api", f"https://example.invalid{COMPARE}"),
        ("https://me:pw@example.invalid:8443/team/api/", f"https://example.invalid:8443{COMPARE}"),
        ("git@gitlab.invalid:a/b/api.git", "https://gitlab.invalid/a/b/api/-/merge_requests/new?"),
        ("git@bitbucket.invalid:a/api.git", "https://bitbucket.invalid/a/api/pull-requests/new?"),
    ],
)
def test_the_hosts_page_is_short_and_holds_no_credentials(remote, start):
    page = pull_request_page(remote, "owl/1-x", "main", "Title", "é" * 20_000)

    assert page.startswith(start)
    assert len(page) < 8000


@pytest.mark.parametrize("remote", ["/srv/api.git", "../api", "file:///srv/api", r"C:\code\api"])
def test_a_folder_has_no_page(remote):
    assert pull_request_page(remote, "owl/1-x", "main", "Title", "") is None


def test_a_push_goes_to_the_users_fork_rather_than_to_the_upstream(repo):
    for name in ("origin", "my.fork"):
        git(repo.path, "remote", "add", name, f"../{name}")
    git(repo.path, "config", "remote.pushDefault", "my.fork")

    assert push_remote(repo, "main") == "my.fork"
