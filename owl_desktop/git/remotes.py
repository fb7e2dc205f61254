"""Fetching a base, and pushing a branch to its host."""

import re
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from owl_desktop.core.errors import OwlError
from owl_desktop.core.text import first_line
from owl_desktop.git.changes import as_text
from owl_desktop.git.hosts import Site, site_of
from owl_desktop.git.repo import HEADS, Repo
from owl_desktop.git.runner import GitError

HOST_SECONDS = 60
_PUSH_SECONDS = 600
_CREDENTIALS = re.compile("//[^/@ ]+@")


class Place(NamedTuple):
    """Where a remote fetches from, or where it pushes to."""

    remote: str
    address: str  # for git: the remote's name, unless that would lead elsewhere
    site: Site | None


class Route(NamedTuple):
    """A branch is pushed to `source`, and offered to `target`. They differ in a fork."""

    source: Place
    target: Place


def upstream_of(repo: Repo, branch: str) -> tuple[str, str] | None:
    """The remote that a branch follows, and the full name of its branch there."""
    remote = repo.config.get(f"branch.{branch}.remote", ".")
    name = repo.config.get(f"branch.{branch}.merge")
    return (remote, name) if name and remote != "." else None


def fetch_upstream(repo: Repo, branch: str, into: str) -> str:
    """Returns why it failed, if it did."""
    if upstream := upstream_of(repo, branch):
        try:
            fetch(repo, *upstream, into)
        except GitError as error:
            said = first_line(as_text(error.output)) or error.message
            return _CREDENTIALS.sub("//", said.removeprefix("fatal: "))
    return ""


def fetch(repo: Repo, address: str, ref: str, into: str) -> None:
    """Moves no ref but `into`, not even a remote-tracking one."""
    repo.git(
        *("fetch", "--quiet", "--refmap=", "--no-tags", "--no-prune"),
        *("--no-write-fetch-head", "--no-recurse-submodules"),
        *("--", address, f"+{ref}:{into}"),
        seconds=HOST_SECONDS,
    )


def branches_at(repo: Repo, place: Place) -> dict[str, str]:
    """The commit of each branch, by its name."""
    git = repo.git.as_configured()
    listed = git("ls-remote", "--heads", "--", place.address, seconds=HOST_SECONDS)
    rows = (line.split("\t") for line in listed.splitlines())
    return {ref.removeprefix(HEADS): commit for commit, ref in rows}


def push_remote(repo: Repo, base: str) -> str:
    remotes = repo.remotes
    followed, _ = upstream_of(repo, base) or (None, None)
    choices = [
        repo.config.get(f"branch.{base}.pushremote"),
        repo.config.get("remote.pushdefault"),
        "origin" if followed == "upstream" else None,  # as `gh repo fork` names the two
        followed,
        "origin",
        *(remotes if len(remotes) == 1 else ()),
    ]
    for choice in choices:
        if choice and choice in remotes:
            return choice
    raise OwlError(
        f"{repo.path} has no remote for {base} to push to. "
        "Add one named origin, or accept the Job with a merge."
    )


def route_for(repo: Repo, base: str) -> Route:
    source = _place(repo, push_remote(repo, base), pushing=True)
    followed, _ = upstream_of(repo, base) or (None, None)
    choices = [
        # `gh repo set-default` writes this.
        *(each for each in repo.remotes if repo.config.get(f"remote.{each}.gh-resolved") == "base"),
        None if followed == source.remote else followed,
        "upstream",
        source.remote,
    ]
    for target in (_place(repo, each) for each in choices if each and each in repo.remotes):
        if source.site and target.site and source.site.host == target.site.host:
            is_same = source.site.path.casefold() == target.site.path.casefold()
            return Route(source, source if is_same else target)
    return Route(source, source)


def _place(repo: Repo, remote: str, *, pushing: bool = False) -> Place:
    get_url = partial(repo.git.as_configured(), "remote", "get-url")
    fetched, written = get_url("--", remote), repo.config[f"remote.{remote}.url"]
    url = get_url("--push", "--", remote) if pushing else fetched
    if pushing:
        written = repo.config.get(f"remote.{remote}.pushurl", written)
    real_host = partial(_real_host, repo)
    # `insteadOf` may lead from a short name to the host, or from the host to a folder.
    site = site_of(url, real_host) or site_of(written, real_host)
    return Place(remote, remote if url == fetched else url, site)


def _real_host(repo: Repo, host: str) -> str:
    """People with two accounts reach their host through an alias in their SSH settings."""
    with suppress(GitError):
        settings = repo.git.run(["ssh", "-G", "--", host], "ssh", "", HOST_SECONDS).out
        for real in re.findall(r"^hostname (\S+)", settings, re.MULTILINE):
            if real in ("github.com", "ssh.github.com"):
                return "github.com"
            return host if "." in host else str(real)  # a site may have another name for SSH
    return host


def push(repo: Repo, remote: str, commit: str, branch: str, replacing: str | None) -> None:
    """Fails unless the branch is still at `replacing`, or with `None` does not exist.

    The user asked for this, so their hooks run: Git LFS uploads its files in one.
    """
    git = repo.git.as_configured().using({f"remote.{remote}.mirror": "false"})
    lease = f"--force-with-lease={HEADS}{branch}:{replacing or ''}"
    options = ("--quiet", "--no-follow-tags", "--no-signed", lease)
    git("push", *options, "--", remote, f"{commit}:{HEADS}{branch}", seconds=_PUSH_SECONDS)
