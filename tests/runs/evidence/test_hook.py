import pytest

from tests.runs.evidence.reading import doubts
from tests.support.repositories import commit, git, users_things

NO_TOKENS = '#!/bin/sh\necho >> "$SIGNALS/asked"\n! git diff --cached | grep TOKEN\n'


def install(folder, text):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "pre-commit").write_text(text)
    (folder / "pre-commit").chmod(0o755)


@pytest.fixture(autouse=True)
def _checked(bench):
    bench.configure(checks=("true",))


@pytest.mark.parametrize(
    "commits",
    [
        "true",
        "git commit -am Add; true",
        "git commit -nam Add; touch x; git add x; git commit -m X",
    ],
)
def test_what_the_hook_never_passed_is_put_to_it(bench, repo, commits):
    install(repo / ".git/hooks", NO_TOKENS)

    ending = bench.add().run(f"echo TOKEN >> a.txt; {commits}")

    assert doubts(ending) == {"hook_refused"}
    assert "+TOKEN" in ending.findings.items[-1].output


def test_what_the_hook_passed_is_not_put_to_it_again(bench, repo):
    install(repo / ".git/hooks", NO_TOKENS)

    assert doubts(bench.add().run("echo fine >> a.txt; git commit -am Add")) == set()
    assert (bench.folder / "asked").read_text() == "\n"


def test_a_hook_that_only_an_install_puts_in_the_checkout_is_found(bench, repo):
    install(repo / ".husky/_", NO_TOKENS)
    git(repo, "config", "core.hooksPath", ".husky/_")

    assert doubts(bench.add().run("echo TOKEN >> a.txt")) == {"hook_refused"}


def test_a_hooks_edits_and_stash_reach_nobody(bench, repo):
    commit(repo, {"b.txt": "b\n"})
    edits = "echo x > b.txt; git stash -q; echo y > a.txt; git add a.txt"
    install(repo / ".git/hooks", f"#!/bin/sh -e\n{edits}\n")
    before = users_things(repo)

    job = bench.finished("echo mine > a.txt")

    assert doubts(job.endings[0]) == set()
    assert git(repo, "show", f"{job.branch}:a.txt") == "mine"
    assert (users_things(repo), git(repo, "stash", "list")) == (before, "")
