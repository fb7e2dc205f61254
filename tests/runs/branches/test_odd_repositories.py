"""Repositories as people really have them."""

import os
import shutil

import pytest

from owl_desktop.core.projects import Delivery
from owl_desktop.core.runs import Cause
from tests.support.repositories import (
    clone,
    commit,
    files_at,
    git,
    make_repository,
    users_things,
    write,
)

WORK = "echo b > b.txt; git add b.txt; git commit -qm B; echo two >> a.txt; echo c > c.txt"
REJECT = "#!/bin/sh\necho Rejected >&2; exit 1\n"


def use(bench, folder):
    """Makes the Project of a folder, as adding it does."""
    found = bench.workshop.describe_repository(str(folder), None)
    bench.configure(path=found.path, base=found.base)


def works_from_start_to_merge(bench, checkout):
    """Two Runs with a rebase between them, then a merge into a base that has moved again."""
    before = users_things(checkout)
    job = bench.finished(WORK)
    assert users_things(checkout) == before
    commit(checkout, {"later.txt": "later\n"})
    assert job.run("test -f later.txt").cause is Cause.PASSED, job.endings[-1]
    commit(checkout, {"last.txt": "last\n"})
    patches = {each.change.path: each.patch for each in bench.workshop.diff(job.work)}
    assert patches == {
        "a.txt": "@@ -1 +1,2 @@\n one\n+two\n",
        "b.txt": "@@ -0,0 +1 @@\n+b\n",
        "c.txt": "@@ -0,0 +1 @@\n+c\n",
    }

    git(checkout, "config", "commit.gpgSign", "false")  # Owl signs a merge, as the user is there
    job.deliver(Delivery.MERGE)
    job.free()

    assert (checkout / "c.txt").read_text() == "c\n"
    assert job.standing.merged
    assert git(checkout, "status", "--porcelain", "--untracked-files=no") == ""
    return job


SETTINGS = {
    "signing": """
        [commit]\ngpgSign = true\n[tag]\ngpgSign = true\n[gpg]\nprogram = {hang}
        [merge]\nverifySignatures = true\n[log]\nshowSignature = true""",
    "status and diff": """
        [status]\nshowUntrackedFiles = no\nshowStash = true\nrenames = copies\nshort = true
        [diff]\nexternal = {hang}\nnoprefix = true\ncontext = 0\nrenames = false
        [color]\nui = always\ndiff = always\n[core]\npager = {hang}\nabbrev = 4""",
    "merging": """
        [merge]\nff = false\nautoStash = true\nlog = true\n[branch "main"]\nmergeOptions = --squash
        [rebase]\nbackend = apply\nautoSquash = true\n[rerere]\nenabled = true
        [branch]\nautoSetupMerge = always\n[core]\neditor = {hang}""",
    # With skipHash, which manyFiles turns on, git 2.56 loses the entries of a split index.
    "index": """
        [core]\nsplitIndex = true\nuntrackedCache = true\nignoreStat = true\nfsmonitor = {hang}
        logAllRefUpdates = false\nfileMode = false\n[feature]\nmanyFiles = true
        [index]\nskipHash = false""",
    "commits": """
        [user]\nuseConfigOnly = true\n[commit]\ntemplate = /no/such/file\nverbose = true
        [i18n]\ncommitEncoding = latin1\n[core]\ncommentChar = S""",
}


@pytest.mark.parametrize("kind", SETTINGS)
def test_any_config_gives_the_results_of_a_plain_one(bench, repo, fresh_home, kind):
    write(fresh_home, {"hang": "#!/bin/sh\nexec sleep 600\n"})
    write(fresh_home, {".gitconfig": SETTINGS[kind].format(hang=fresh_home / "hang")})

    works_from_start_to_merge(bench, repo)


def test_commits_bear_the_users_name_and_spare_what_they_ignore(bench, repo, fresh_home):
    config = "[user]\nname = Tester\nemail = t@example.invalid\n[core]\nexcludesFile = ~/ignored"
    write(fresh_home, {".gitconfig": config, "ignored": "*.swp"})

    job = bench.finished(f"touch a.swp; git add -A; {WORK}")

    assert job.changed == {"a.txt", "b.txt", "c.txt"}
    assert git(repo, "log", "--format=%an", f"main..{job.branch}").split() == ["Tester"] * 2


def test_hooks_that_reject_everything_stop_the_agents_commits_and_lose_nothing(bench, repo):
    names = ("pre-commit", "commit-msg", "pre-rebase", "post-checkout", "reference-transaction")
    commit(repo, {f"my hooks/{name}": REJECT for name in names})
    git(repo, "config", "core.hooksPath", "my hooks")

    job = works_from_start_to_merge(bench, repo)

    assert "Rejected" in job.endings[0].summary


def test_files_with_windows_line_ends_are_not_rewritten(bench, repo):
    commit(repo, {"dos.txt": "a\r\n"})
    commit(repo, {".gitattributes": "*.bat eol=crlf\n", "run.bat": "a\r\n"})
    git(repo, "config", "core.autocrlf", "true")
    git(repo, "config", "core.safecrlf", "true")

    assert bench.finished().changed == {"new.txt"}


def test_files_that_differ_as_soon_as_they_are_checked_out_are_not_the_jobs_work(bench, repo):
    commit(repo, {"dos.txt": "a\r\n"})
    commit(repo, {".gitattributes": "*.txt text\n"})
    bench.configure(checks=("true",))
    job = bench.add()

    assert job.run("git add -A; git commit -m All; true").cause is Cause.NO_CHANGES
    commit(repo, {"b": "b"})
    assert (job.run("test -f b && touch x").cause, job.changed) == (Cause.PASSED, {"x"})


def test_odd_names_of_folders_and_of_the_base_do_no_harm(new_bench, tmp_path):
    odd = tmp_path / 'it\'s "my" [é] $HOME * \\ #1'
    repo = make_repository(odd / "api.git ", branch="féature/@x#1")
    bench = new_bench(odd, repo)
    use(bench, repo)

    works_from_start_to_merge(bench, repo)
    assert "may change only" in bench.finished("git tag v1; touch x").endings[0].summary


@pytest.mark.parametrize(
    "option", ["--depth=1", "--filter=blob:none", "--shared", "--separate-git-dir=elsewhere"]
)
def test_any_kind_of_clone_works(bench, repo, tmp_path, option):
    commit(repo, {"history.txt": "h"})
    git(repo, "config", "uploadpack.allowFilter", "true")
    checkout = clone(repo if option == "--shared" else repo.as_uri(), tmp_path / "clone", option)
    use(bench, checkout)

    works_from_start_to_merge(bench, checkout)


def test_a_repository_with_longer_hashes_works(bench, tmp_path):
    git(tmp_path, "init", "--object-format=sha256", "--initial-branch=master", "new")
    commit(tmp_path / "new", {"a.txt": "one\n"})
    use(bench, tmp_path / "new")

    works_from_start_to_merge(bench, tmp_path / "new")


@pytest.mark.parametrize("named", ["bare.git", "checkout"])
def test_a_bare_repository_with_worktrees_works(bench, repo, tmp_path, named):
    bare = clone(repo, tmp_path / "bare.git", "--bare")
    git(bare, "worktree", "add", tmp_path / "checkout", "main")
    use(bench, tmp_path / named)

    works_from_start_to_merge(bench, tmp_path / "checkout")


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_what_a_sparse_checkout_leaves_out_is_not_taken_for_deleted(bench, repo, index):
    commit(repo, {"web/app.js": "w", "ios/app.swift": "i"})
    git(repo, "sparse-checkout", "set", index, "web")
    works_from_start_to_merge(bench, repo)

    lose_index = 'rm "$(git rev-parse --git-dir)/index"'
    job = bench.finished(f"test ! -e ios && mkdir docs && touch docs/outside && {lose_index}")

    assert job.changed == {"docs/outside"}


@pytest.fixture
def library(repo, tmp_path):
    """The user's checkout of a submodule, with a commit that only they have."""
    origin = make_repository(tmp_path / "library")
    git(repo, "submodule", "add", origin, "lib")
    commit(repo / "lib", {"unpushed.txt": "u"})
    git(repo, "commit", "-am", "Add the library")
    shutil.rmtree(origin)
    return repo / "lib"


def test_a_submodule_is_filled_in_from_the_users_clone(bench, repo, library):
    bench.configure(checks=("test -f lib/unpushed.txt && touch lib/left",))

    works_from_start_to_merge(bench, repo)


def test_a_submodule_follows_the_base_when_that_moves_it(bench, repo, library):
    job = bench.finished()
    commit(library, {"newer.txt": "n"})
    git(repo, "commit", "-am", "Update the library")

    assert (job.run("test -f lib/newer.txt").cause, job.changed) == (Cause.PASSED, {"new.txt"})


def test_a_submodule_can_be_a_project(bench, library):
    use(bench, library)

    works_from_start_to_merge(bench, library)


def test_work_within_a_submodule_outlives_the_worktree(bench, repo, library):
    branches = git(library, "for-each-ref", "refs/heads")
    push = "git push origin HEAD:refs/heads/x"
    job = bench.finished(f"cd lib; touch x; git add x; git commit -m X; {push}; touch y")

    job.free()

    pointer = git(repo, "rev-parse", f"{job.branch}:lib")
    assert files_at(library, pointer) == {"a.txt", "unpushed.txt", "x", "y"}
    assert git(library, "log", "-1", "--format=%s", f"{pointer}~") == "X"
    assert git(library, "for-each-ref", "refs/heads") == branches
    assert (job.run("test -f lib/y").cause, job.changed) == (Cause.PASSED, {"lib"})


def test_a_submodule_that_the_user_has_not_initialised_stays_empty(bench, repo, library, tmp_path):
    checkout = clone(repo, tmp_path / "clone")
    use(bench, checkout)

    works_from_start_to_merge(bench, checkout)


def test_a_submodule_that_cannot_be_had_is_said_before_the_agent_starts(bench, repo, library):
    git(repo, "update-index", "--cacheinfo", f"160000,{'1' * 40},lib")
    git(repo, "commit", "-m", "Point at a commit that nobody has")
    job = bench.add()

    ending = job.run("true")

    assert (ending.cause, job.changed) == (Cause.REPOSITORY_UNFIT, set())
    assert "git submodule update" in ending.detail
    assert not job.log.exists()


@pytest.fixture
def lfs(repo):
    git(repo, "lfs", "install", "--local", "--skip-repo")
    commit(repo, {".gitattributes": "*.bin filter=lfs -text\n", "old.bin": "large\n"})


def test_large_files_are_provided_and_stored_by_git_lfs(bench, repo, lfs):
    before = users_things(repo)

    job = bench.finished("cat old.bin old.bin > new.bin")
    assert users_things(repo) == before
    job.deliver(Delivery.MERGE)

    assert git(repo, "show", "main:new.bin").startswith("version https://git-lfs")
    assert (repo / "new.bin").read_text() == "large\nlarge\n"


@pytest.mark.parametrize("missing", ["program", "files"])
def test_what_git_lfs_lacks_is_said_before_the_agent_starts(bench, repo, lfs, missing):
    if missing == "program":
        git(repo, "config", "filter.lfs.process", f"{os.devnull}/git-lfs filter-process")
    else:
        shutil.rmtree(repo / ".git/lfs")
    job = bench.add()

    ending = job.run("true")

    assert (ending.cause, job.changed) == (Cause.REPOSITORY_UNFIT, set())
    assert "git lfs fetch" in ending.detail


def test_a_job_may_change_more_files_than_fit_on_a_command_line(bench, repo):
    folder = "/".join(["d" * 200] * 4)
    bench.configure(copy=(f"{folder}/*.env",))
    write(repo, {f"{folder}/{number}.env": "" for number in range(300)})

    job = bench.finished(f"cd {folder}; seq 3000 | xargs touch; git add .; git commit -qm Many")

    assert len(job.changed) == 3000
    assert git(repo, "log", "--format=%s", f"main..{job.branch}") == "Many"
