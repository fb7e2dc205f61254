import shutil

import pytest

from owl_desktop.git.hosts import pull_request_page, site_of
from owl_desktop.git.remotes import push_remote, route_for
from tests.support.repositories import git, write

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
    site = site_of(remote)
    page = pull_request_page(site, "owl/1-x", site, "main", "Title", "é" * 20_000)

    assert page.startswith(start)
    assert len(page) < 8000


@pytest.mark.parametrize("remote", ["/srv/api.git", "../api", "file:///srv/api", r"C:\code\api"])
def test_a_folder_has_no_page(remote):
    assert site_of(remote) is None


def test_a_push_goes_to_the_users_fork_rather_than_to_the_upstream(repo):
    for name in ("origin", "my.fork"):
        git(repo.path, "remote", "add", name, f"../{name}")
    git(repo.path, "config", "remote.pushDefault", "my.fork")

    assert push_remote(repo, "main") == "my.fork"


ORG, ME = "https://host.invalid/org/api", "git@host.invalid:me/api.git"


@pytest.mark.parametrize(
    ("settings", "source", "target"),
    [
        ({}, "me", "me"),
        ({"remote.upstream.url": ORG}, "me", "org"),
        ({"remote.upstream.url": ORG, "branch.main.remote": "upstream"}, "me", "org"),
        ({"remote.upstream.url": ORG, "remote.origin.gh-resolved": "base"}, "me", "me"),
        ({"remote.upstream.url": "https://other.invalid/org/api"}, "me", "me"),
        ({"remote.origin.url": ORG, "remote.origin.pushurl": ME}, "me", "org"),
        (
            {"remote.origin.url": ORG, "remote.mine.url": ME, "branch.main.pushRemote": "mine"},
            "me",
            "org",
        ),
    ],
)
def test_each_way_of_setting_up_a_fork_is_understood(repo, settings, source, target):
    plain = {"remote.origin.url": ME, "branch.main.remote": "origin"}
    for key, value in (plain | settings | {"branch.main.merge": "refs/heads/main"}).items():
        git(repo.path, "config", key, value)

    assert [place.site.owner for place in route_for(repo, "main")] == [source, target]


@pytest.mark.parametrize(
    ("alias", "real", "host"),
    [
        ("github.com-work", "github.com", "github.com"),
        ("work", "git.invalid", "git.invalid"),
        ("gitlab.invalid", "altssh.gitlab.invalid", "gitlab.invalid"),
    ],
)
def test_an_ssh_alias_leads_to_the_real_site(repo, tmp_path, alias, real, host):
    # ssh finds its settings by the user's account, whatever HOME says.
    ssh = f'#!/bin/sh\nexec {shutil.which("ssh")} -F "$0.config" "$@"\n'
    write(tmp_path / "bin", {"ssh": ssh, "ssh.config": f"Host {alias}\nHostName {real}\n"})
    git(repo.path, "remote", "add", "origin", f"git@{alias}:me/api.git")
    repo = repo.through(repo.git.with_env(PATH=f"{tmp_path}/bin:{repo.git.env['PATH']}"))

    assert route_for(repo, "main").target.site.url == f"https://{host}/me/api"
