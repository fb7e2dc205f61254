"""Reads a pull request's failed checks and open comments, as notes for an Agent."""

from collections.abc import Iterator

from msgspec import Struct

from owl_desktop.core.errors import OwlError
from owl_desktop.core.landing.feedback import Feedback, HostNote, host_note
from owl_desktop.git import remotes
from owl_desktop.git.repo import Repo
from owl_desktop.runs.pull_requests.github import Account, GitHub, Nodes
from owl_desktop.runs.pull_requests.pushing import last_pushed
from owl_desktop.runs.workshop import Work

_QUERY = """
query Feedback($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    found: pullRequest(number: $number) {
      reviews(last: 100) { nodes { id author { login } body isMinimized state } }
      comments(last: 100) { nodes { id author { login } body isMinimized } }
      reviewThreads(last: 100) { nodes {
        isResolved path line originalLine
        comments(last: 50) { nodes { id author { login } body isMinimized state } }
      } }
      commits(last: 1) { nodes { commit { statusCheckRollup { contexts(first: 100) { nodes {
        ... on CheckRun { id name conclusion title summary url: detailsUrl }
        ... on StatusContext { id context state description url: targetUrl }
      } } } } } }
    }
  }
}"""
_FAILURES = ("FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE")


class _Comment(Struct, rename="camel"):
    id: str
    author: Account | None  # None once the account is deleted
    body: str
    is_minimized: bool
    state: str = ""

    @property
    def counts(self) -> bool:
        is_withdrawn = self.is_minimized or self.state in ("PENDING", "DISMISSED")
        return bool(self.body.strip()) and not is_withdrawn

    def note(self, deed: str) -> HostNote:
        return host_note(
            self.id, f"{self.author.login if self.author else 'Someone'} {deed}", self.body
        )


class _Thread(Struct, rename="camel"):
    is_resolved: bool
    path: str
    line: int | None  # None if it is about the whole file, or the line has changed since
    original_line: int | None
    comments: Nodes[_Comment]


class _Check(Struct):
    """A check run has the first of each pair of fields, and a commit status the second."""

    id: str
    name: str = ""
    context: str = ""
    conclusion: str | None = None
    state: str = ""
    summary: str | None = None
    description: str | None = None
    title: str | None = None
    url: str | None = None


class _Rollup(Struct):
    contexts: Nodes[_Check]


class _Commit(Struct, rename="camel"):
    status_check_rollup: _Rollup | None


class _Head(Struct):
    commit: _Commit


class _Discussion(Struct, rename="camel"):
    reviews: Nodes[_Comment]
    comments: Nodes[_Comment]
    review_threads: Nodes[_Thread]
    commits: Nodes[_Head]


def read_feedback(repo: Repo, work: Work) -> Feedback:
    route = remotes.route_for(repo, work.workspace.base)
    branch, _ = last_pushed(repo, work.workspace) or (work.workspace.branch, None)
    # One that builds on another Job's is in the fork, like the branch that it aims at.
    for site in dict.fromkeys((route.target.site, route.source.site)):
        if site and route.source.site:
            github = GitHub(repo, site)
            if found := github.find(route.source.site, branch):
                discussion = github.query(_QUERY, _Discussion, number=found.number)
                return Feedback(found.url, tuple(_notes(discussion)))
    raise OwlError(f"Owl found no pull request for {branch} on {route.target.remote}.")


def _notes(discussion: _Discussion) -> Iterator[HostNote]:
    """Those most likely to need work come first, since only so many are queued."""
    for head in discussion.commits.all:
        rollup = head.commit.status_check_rollup
        for check in rollup.contexts.all if rollup else ():
            if (check.conclusion or check.state) in _FAILURES:
                said = filter(None, (check.url, check.title, check.summary, check.description))
                heading = f"The check {check.name or check.context} failed"
                yield host_note(check.id, heading, "\n".join(said))
    yield from (each.note("reviewed it") for each in discussion.reviews.all if each.counts)
    for thread in (each for each in discussion.review_threads.all if not each.is_resolved):
        where = f"{thread.path}, line {thread.line}" if thread.line else thread.path
        if thread.original_line and not thread.line:
            where += f", line {thread.original_line} of an earlier commit"
        yield from (each.note(f"on {where}") for each in thread.comments.all if each.counts)
    yield from (each.note("commented") for each in discussion.comments.all if each.counts)
