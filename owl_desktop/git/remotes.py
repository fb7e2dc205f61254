"""Fetching a base, and offering a branch to its host."""

import re
import shutil
from contextlib import suppress
from urllib.parse import quote, urlencode, urlsplit

from owl_desktop.core.errors import OwlError
from owl_desktop.core.text import first_line
from owl_desktop.git.changes import as_text
from owl_desktop.git.repo import HEADS, Repo
from owl_desktop.git.runner import GitError

_FETCH_SECONDS = 60
_PUSH_SECONDS = 600
_HOST_SECONDS = 60
_MAX_QUERY_CHARS = 6000  # hosts refuse addresses of about 8,000
_CREDENTIALS = re.compile("//[^/@ ]+@")
_SCP_LIKE = re.compile(r"(?:[^@/]+@)?(?P<host>[^:/\\]{2,}):(?P<path>(?!//).+)")


def upstream_of(repo: Repo, branch: str) -> tuple[str, str] | None:
    """The remote that a branch follows, and the full name of its branch there."""
    remote = repo.config.get(f"branch.{branch}.remote", ".")
    name = repo.config.get(f"branch.{branch}.merge")
    return (remote, name) if name and remote != "." else None


def fetch_upstream(repo: Repo, branch: str, into: str) -> str:
    """Moves no ref but `into`, not even a remote-tracking one. Returns why it failed, if it did."""
    if upstream := upstream_of(repo, branch):
        remote, name = upstream
        try:
            repo.git(
                *("fetch", "--quiet", "--refmap=", "--no-tags", "--no-prune"),
                *("--no-write-fetch-head", "--no-recurse-submodules"),
                *("--", remote, f"+{name}:{into}"),
                seconds=_FETCH_SECONDS,
            )
        except GitError as error:
            said = first_line(as_text(error.output)) or error.message
            return _CREDENTIALS.sub("//", said.removeprefix("fatal: "))
    return ""


def branches_on(repo: Repo, remote: str) -> dict[str, str]:
    """The commit of each branch, by its name, where a push to `remote` would go."""
    git = repo.git.as_configured()
    address = git("remote", "get-url", "--push", "--", remote)
    place = remote if address == git("remote", "get-url", "--", remote) else address
    listed = git("ls-remote", "--heads", "--", place, seconds=_HOST_SECONDS)
    rows = (line.split("\t") for line in listed.splitlines())
    return {ref.removeprefix(HEADS): commit for commit, ref in rows}


def push_remote(repo: Repo, base: str) -> str:
    remotes = repo.remotes
    upstream = upstream_of(repo, base)
    choices = [
        repo.config.get(f"branch.{base}.pushremote"),
        repo.config.get("remote.pushdefault"),
        upstream and upstream[0],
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


def push(repo: Repo, remote: str, commit: str, branch: str) -> None:
    """The user asked for this, so their hooks run: Git LFS uploads its files in one."""
    git = repo.git.as_configured().using({f"remote.{remote}.mirror": "false"})
    options = ("--quiet", "--no-follow-tags", "--no-signed")
    git("push", *options, "--", remote, f"{commit}:{HEADS}{branch}", seconds=_PUSH_SECONDS)


def open_with_gh(repo: Repo, branch: str, base: str, title: str, body: str) -> str | None:
    """The pull request's address, or `None` if `gh` is absent or cannot open one."""
    gh = shutil.which("gh", path=repo.git.env.get("PATH"))
    if gh is None:
        return None
    options = [f"--head={branch}", f"--base={base}", f"--title={title}", "--body-file=-"]
    with suppress(GitError):
        answer = repo.git.run([gh, "pr", "create", *options], "gh", body, _HOST_SECONDS)
        # When there is one already, gh fails and gives its address.
        if found := re.search(r"https?://\S+/pull/\d+", answer.out + answer.error):
            return found[0]
    return None


def pull_request_page(url: str, branch: str, base: str, title: str, body: str) -> str | None:
    """The host's page for opening a pull request; `None` for a remote that has no host."""
    site = _site(url)
    if site is None:
        return None
    host = urlsplit(site).netloc
    while len(quote(body)) > _MAX_QUERY_CHARS:
        start = body[: len(body) * 3 // 4]  # whole lines: half a code span would be live markup
        body = (start.rpartition("\n")[0] or start) + "\n…"
    if "gitlab" in host:
        form = {"source_branch": branch, "target_branch": base, "title": title, "description": body}
        fields = {f"merge_request[{name}]": value for name, value in form.items()}
        return f"{site}/-/merge_requests/new?{urlencode(fields)}"
    if "bitbucket" in host:
        return f"{site}/pull-requests/new?{urlencode({'source': branch, 'dest': base})}"
    query = urlencode({"expand": 1, "title": title, "body": body})
    return f"{site}/compare/{quote(base)}...{quote(branch)}?{query}"  # GitHub, Gitea, Forgejo


def _site(url: str) -> str | None:
    """A remote's address for a browser, without the credentials that it may hold."""
    parts = urlsplit(url)
    if parts.scheme in ("http", "https"):
        root, path = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}", parts.path
    elif parts.scheme in ("ssh", "git") and parts.hostname:
        root, path = f"https://{parts.hostname}", parts.path
    elif found := _SCP_LIKE.fullmatch(url):
        root, path = f"https://{found['host']}", found["path"]
    else:
        return None
    return f"{root}/{path.strip('/').removesuffix('.git')}"
