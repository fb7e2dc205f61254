"""Pull requests on GitHub, through the user's `gh`."""

import re
import shutil
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct

from owl_desktop.core.errors import OwlError
from owl_desktop.core.text import first_line
from owl_desktop.git.changes import as_text
from owl_desktop.git.hosts import Site
from owl_desktop.git.remotes import HOST_SECONDS
from owl_desktop.git.repo import Repo

_T = TypeVar("_T")
_FIND = """
query Find($owner: String!, $name: String!, $branch: String!) {
  repository(owner: $owner, name: $name) {
    found: pullRequests(
      headRefName: $branch, first: 100, orderBy: {field: CREATED_AT, direction: DESC}
    ) { nodes { number url state body headRepositoryOwner { login } } }
  }
}"""


class NoGhError(OwlError):
    """`gh` is absent, or not signed in to this host."""


class Nodes(Struct, Generic[_T]):
    nodes: list[_T | None] = []  # null stands for one that the user may not see

    @property
    def all(self) -> list[_T]:
        return [node for node in self.nodes if node is not None]


class Account(Struct):
    login: str


class PullRequest(Struct, rename="camel"):
    number: int
    url: str
    state: str
    body: str
    head_repository_owner: Account | None


class _Found(Struct, Generic[_T]):
    found: _T


class _Data(Struct, Generic[_T]):
    repository: _Found[_T]


class _Reply(Struct, Generic[_T]):
    data: _Data[_T]


class GitHub:
    """One repository there."""

    def __init__(self, repo: Repo, site: Site) -> None:
        """Refuses a host that `gh` is not signed in to, which must never get its token."""
        program = shutil.which("gh", path=repo.git.env.get("PATH"))
        if program is None:
            raise NoGhError("GitHub's gh is not installed.")
        self._program, self._site = program, site
        self._git = repo.git.with_env(NO_COLOR="1", CLICOLOR_FORCE="0", GH_FORCE_TTY="")
        status = [program, "auth", "status", f"--hostname={site.host}"]
        if self._git.run(status, "gh", "", HOST_SECONDS).status:
            raise NoGhError(f"gh cannot sign in to {site.host}. See “gh auth status”.")

    def find(self, source: Site, branch: str) -> PullRequest | None:
        """The open one, or else the newest. Other people's forks have branches of that name too."""
        own = [
            each
            for each in self.query(_FIND, Nodes[PullRequest], branch=branch).all
            if (owner := each.head_repository_owner)
            and owner.login.casefold() == source.owner.casefold()
        ]
        return min(own, key=lambda each: each.state != "OPEN", default=None)

    def create(self, source: Site, branch: str, base: str, title: str, body: str) -> str:
        """Returns its address."""
        site = self._site
        said = self._run(
            *("pr", "create", f"--repo={site.host}/{site.path}", f"--base={base}"),
            *(f"--head={source.head_for(site, branch)}", f"--title={title}", "--body-file=-"),
            stdin=body,
        )
        if found := re.search(r"https?://\S+/pull/\d+", said):
            return found[0]
        raise OwlError("gh gave no address for the pull request.")

    def set_body(self, number: int, body: str) -> None:
        path = f"repos/{self._site.path}/pulls/{number}"
        self._api("--method=PATCH", path, body=body)

    def query(self, query: str, kind: type[_T], **variables: object) -> _T:
        """For a query of this repository that names its one result `found`."""
        variables |= {"owner": self._site.owner, "name": self._site.name}
        said = self._api("graphql", query=query, variables=variables)
        try:
            reply: _Reply[_T] = msgspec.json.decode(as_text(said), type=_Reply[kind])  # type: ignore[valid-type]
        except msgspec.DecodeError as error:
            raise OwlError(f"Owl cannot read the answer of {self._site.host}: {error}") from error
        return reply.data.repository.found

    def _api(self, *args: str, **fields: object) -> str:
        request = msgspec.json.encode(fields).decode()
        return self._run("api", f"--hostname={self._site.host}", "--input=-", *args, stdin=request)

    def _run(self, *args: str, stdin: str) -> str:
        answer = self._git.run([self._program, *args], "gh", stdin, HOST_SECONDS)
        if answer.status:
            said = [line for line in answer.error.splitlines() if not line.startswith("Warning:")]
            raise OwlError(f"gh failed: {first_line(as_text(' '.join(said)), 400)}")
        return answer.out
