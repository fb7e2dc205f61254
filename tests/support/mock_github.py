"""A stand-in for GitHub's API on loopback, for the real `gh`. Its repositories are folders."""

import re
import shutil

from tests.support.mock_api import MockApi
from tests.support.repositories import git

HOST = "github.localhost"  # the one host to which gh speaks plain HTTP, so a proxy can answer
TOKEN = "dummy-token"


class MockGitHub(MockApi):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.pulls = []
        self.discussion = discussion()
        self.refusal = None  # for opening a pull request

    def sign_in(self, monkeypatch):
        assert shutil.which("gh"), "./dev setup installs gh"
        for name in ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"):
            monkeypatch.setenv(name, self.url)
        for name in ("no_proxy", "NO_PROXY", "GH_CONFIG_DIR", "GH_REPO", "GITHUB_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("GH_HOST", HOST)
        monkeypatch.setenv("GH_TOKEN", TOKEN)
        monkeypatch.setenv("GH_NO_UPDATE_NOTIFIER", "1")

    def add_remote(self, repository, remote, owner):
        """Gives `owner` a copy of the repository, which its current branch then follows."""
        bare, url = self.folder / f"{owner}.git", f"http://{HOST}/{owner}/api.git"
        git(repository, "init", "--bare", "--initial-branch", "main", bare)
        git(repository, "config", f"url.{bare}.insteadOf", url)
        git(repository, "remote", "add", remote, url)
        git(repository, "push", "--set-upstream", remote, "main")
        return bare

    def answer(self, method, request):
        self.requests.append(request)
        if request.credential != TOKEN:
            return 401, {}, {"message": "Bad credentials"}
        if request.path == "/":
            return 200, {"x-oauth-scopes": "repo, read:org"}, {}
        if method == "PATCH" and (found := re.fullmatch(r"/repos/.+/pulls/(\d+)", request.path)):
            self.pulls[int(found[1]) - 1].update(request.body)
            return 200, {}, {}
        name = re.search(r"(?:query|mutation) (\w+)", request.body["query"])[1]
        if self.refusal and name == "PullRequestCreate":
            return 200, {}, {"errors": [{"message": self.refusal}]}
        return 200, {}, {"data": _OPERATIONS[name](self, **request.body.get("variables") or {})}

    def _viewer(self):
        return {"viewer": {"login": "me"}}

    def _repository(self, owner, name):
        facts = {"id": owner, "name": name, "owner": {"login": owner}, "viewerPermission": "WRITE"}
        return {"repository": facts | {"defaultBranchRef": {"name": "main"}}}

    def _find(self, owner, name, branch):
        pulls = [p for p in self.pulls if (p["into"], p["headRefName"]) == (owner, branch)]
        return {"repository": {"found": {"nodes": pulls[::-1]}}}

    def _for_branch(self, owner, repo, headRefName, states):
        pulls = self._find(owner, repo, headRefName)["repository"]["found"]["nodes"]
        found = {"nodes": [pull for pull in pulls if pull["state"] in states]}
        return {"repository": {"pullRequests": found, "defaultBranchRef": {"name": "main"}}}

    def _create(self, input):
        into, number = input["repositoryId"], len(self.pulls) + 1
        owner, _, branch = input["headRefName"].rpartition(":")
        for place, name in ((owner or into, branch), (into, input["baseRefName"])):
            git(self.folder / f"{place}.git", "rev-parse", "--verify", name)
        pull = input | {
            "id": f"PR_{number}",
            "number": number,
            "url": f"http://{HOST}/{into}/api/pull/{number}",
            "state": "OPEN",
            "into": into,
            "headRefName": branch,
            "headRepositoryOwner": {"login": owner or into},
            "isCrossRepository": bool(owner),
        }
        self.pulls.append(pull)
        return {"createPullRequest": {"pullRequest": {"id": pull["id"], "url": pull["url"]}}}

    def _feedback(self, owner, name, number):
        assert self.pulls[number - 1]["into"] == owner
        return {"repository": {"found": self.discussion}}


_OPERATIONS = {
    "UserCurrent": MockGitHub._viewer,
    "RepositoryInfo": MockGitHub._repository,
    "PullRequestForBranch": MockGitHub._for_branch,
    "PullRequestCreate": MockGitHub._create,
    "Find": MockGitHub._find,
    "Feedback": MockGitHub._feedback,
}


def comment(body, author="reviewer", **fields):
    who = author and {"login": author}
    return {"id": body[:40], "author": who, "body": body, "isMinimized": False} | fields


def thread(path, line, *comments, **fields):
    place = {"path": path, "line": line, "originalLine": line}
    return {"isResolved": False, "comments": {"nodes": comments}} | place | fields


def discussion(reviews=(), comments=(), threads=(), checks=()):
    rollup = {"contexts": {"nodes": checks}} if checks else None
    return {
        "reviews": {"nodes": reviews},
        "comments": {"nodes": comments},
        "reviewThreads": {"nodes": threads},
        "commits": {"nodes": [{"commit": {"statusCheckRollup": rollup}}]},
    }
