"""The web site behind a remote, and its page for opening a pull request."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

_MAX_QUERY_CHARS = 6000  # hosts refuse addresses of about 8,000
_SCP_LIKE = re.compile(r"(?:[^@/]+@)?(?P<host>[^:/\\]{2,}):(?P<path>(?!//).+)")


class Site(NamedTuple):
    scheme: str
    host: str
    path: str  # such as "team/api"

    @property
    def url(self) -> str:
        return f"{self.scheme}://{self.host}/{self.path}"

    @property
    def owner(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def head_for(self, target: "Site", branch: str) -> str:
        """How GitHub, Gitea and Forgejo name a branch of this site in a pull request there."""
        return branch if self == target else f"{self.owner}:{branch}"


def site_of(url: str, real_host: Callable[[str], str] = str) -> Site | None:
    """Without the credentials that `url` may hold. `real_host` looks up an SSH alias."""
    parts = urlsplit(url)
    if parts.scheme in ("http", "https"):
        scheme, host, path = parts.scheme, parts.netloc.rpartition("@")[2], parts.path
    elif parts.scheme in ("ssh", "git") and parts.hostname:
        scheme, host, path = "https", real_host(parts.hostname), parts.path
    elif found := _SCP_LIKE.fullmatch(url):
        scheme, host, path = "https", real_host(found["host"]), found["path"]
    else:
        return None
    return Site(scheme, host.lower(), path.strip("/").removesuffix(".git"))


def pull_request_page(
    source: Site, branch: str, target: Site, base: str, title: str, body: str
) -> str:
    while len(quote(body)) > _MAX_QUERY_CHARS:
        start = body[: len(body) * 3 // 4]  # whole lines: half a code span would be live markup
        body = (start.rpartition("\n")[0] or start) + "\n…"
    if "gitlab" in source.host:  # a fork's form aims at its upstream by itself
        form = {"source_branch": branch, "target_branch": base, "title": title, "description": body}
        fields = {f"merge_request[{name}]": value for name, value in form.items()}
        return f"{source.url}/-/merge_requests/new?{urlencode(fields)}"
    if "bitbucket" in source.host:
        dest = base if source == target else f"{target.path}::{base}"
        return f"{source.url}/pull-requests/new?{urlencode({'source': branch, 'dest': dest})}"
    query = urlencode({"expand": 1, "title": title, "body": body})
    head = quote(source.head_for(target, branch), safe="/:")
    return f"{target.url}/compare/{quote(base)}...{head}?{query}"
