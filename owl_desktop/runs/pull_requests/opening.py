"""Opens a Job's pull request, or updates the one that it has."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from owl_desktop.core.errors import OwlError
from owl_desktop.core.omissions import push_advice
from owl_desktop.core.text import as_sentence, first_line
from owl_desktop.git.hosts import pull_request_page
from owl_desktop.git.repo import Repo
from owl_desktop.runs.landing.stacking import require_commit
from owl_desktop.runs.pull_requests.description import describe
from owl_desktop.runs.pull_requests.github import GitHub, NoGhError, PullRequest
from owl_desktop.runs.pull_requests.pushing import Pushed, Pusher
from owl_desktop.runs.pull_requests.templates import template_at
from owl_desktop.runs.workshop import Delivered, Work


def open_pull_request(repo: Repo, work: Work, description_file: Path) -> Delivered:
    changes = work.changes
    if changes is None or not changes.files:
        raise OwlError(f"#{work.job_id} has no changes to offer. Accept it without a pull request.")
    require_commit(repo, changes)
    pushed = Pusher(repo, work, changes).push()
    remarks = [push_advice(each) for each in changes.submodules]
    if not pushed.is_as_checked:
        remarks.append(
            f"The Job stood on commits that {pushed.target.branch} on {pushed.target.place.remote} "
            f"lacks, so only its own were put there. The pushed commit, {pushed.commit[:12]}, "
            "is not the one that was checked."
        )
    try:
        template = template_at(repo, pushed.base_tip)
    except OwlError as error:
        template = ""
        remarks.append(f"The template was left out: {error.message}")
    unchecked = None if pushed.is_as_checked else pushed.commit
    body = describe(work, changes, unchecked=unchecked, template=template)
    done = _Offer(repo, pushed, first_line(work.title), body, description_file).make()
    return Delivered(" ".join([*remarks, done.message]), done.url)


class _Offer:
    """The branch is pushed by now, so a failure of `gh` only leaves the rest to the user."""

    def __init__(self, repo: Repo, pushed: Pushed, title: str, body: str, file: Path) -> None:
        self._repo, self._pushed, self._title, self._body = repo, pushed, title, body
        self._file = file
        self._earlier = _remember(file)
        file.write_bytes(body.encode())

    def make(self) -> Delivered:
        branch, base = self._pushed.branch, self._pushed.target.branch
        source, target = self._pushed.source.site, self._pushed.target.place.site
        if not (source and target):
            return self._by_hand("Open a pull request for it")
        try:
            github = GitHub(self._repo, target)
            if (found := github.find(source, branch)) and found.state == "OPEN":
                return self._update(github, found)
            url = github.create(source, branch, base, self._title, self._body)
            return Delivered(f"Opened a pull request for {branch}.", url)
        except NoGhError:
            why = ""  # as for every other host
        except OwlError as error:
            why = f"{as_sentence(error.message)} "
        page = pull_request_page(source, branch, target, base, self._title, self._body)
        return self._by_hand(f"{why}Open the pull request on the host's page", page)

    def _update(self, github: GitHub, found: PullRequest) -> Delivered:
        updated = f"Updated the pull request for {self._pushed.branch}."
        if _digest(found.body) in self._earlier:
            with suppress(OwlError):
                github.set_body(found.number, self._body)
                return Delivered(updated, found.url)
        kept = f"Its description stays as it was; a new one is in {self._file}"
        return Delivered(f"{updated} {kept}", found.url)

    def _by_hand(self, advice: str, url: str | None = None) -> Delivered:
        pushed = f"Pushed {self._pushed.branch} to {self._pushed.source.remote}."
        if self._pushed.is_update:
            pushed += " That updates its pull request, if it has one."
            advice += " if it has none"
        return Delivered(f"{pushed} {advice}; its description is in {self._file}", url)


def _remember(description: Path) -> set[str]:
    """The digest of each description so far. After a failed update, the host has an older one."""
    digests = description.with_suffix(".sha256")
    description.parent.mkdir(parents=True, exist_ok=True)
    with digests.open("a", encoding="ascii") as file:
        if description.exists():
            print(_digest(description.read_bytes().decode(errors="replace")), file=file)
    return set(digests.read_bytes().decode(errors="replace").split())


def _digest(description: str) -> str:
    """Hosts change the ends of lines."""
    return sha256(" ".join(description.split()).encode()).hexdigest()
