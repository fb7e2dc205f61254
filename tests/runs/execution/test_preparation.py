"""A Run's branch, base, copied files and setup."""

import pytest

from owl_desktop.core.projects import Delivery
from owl_desktop.core.runs import Cause
from tests.support.repositories import add_remote, clone, commit, files_at, git, users_things, write

RESOLVE = """
$(grep -o 'git rebase --onto [0-9a-f ]*')
echo both > a.txt; git add a.txt; git rebase --continue
"""


@pytest.fixture
def push_elsewhere(repo, tmp_path):
    """Commits to the base's upstream, as a colleague does."""
    colleague = clone(add_remote(repo, tmp_path / "origin.git"), tmp_path / "colleague")

    def push(files):
        pushed = commit(colleague, files)
        git(colleague, "push")
        return pushed

    return push


@pytest.mark.parametrize(
    ("title", "branch"),
    [
        ("--force $(touch x) <img src=x> \x1b[2J", "owl/1-force-touch-x-img-src-x-2j"),
        ("Déjà vu.lock", "owl/1-deja-vu-lock"),
        ("修复", "owl/1-job"),
        ("word " * 40, "owl/1-word-word-word-word-word-word"),
    ],
)
def test_any_title_gives_a_plain_branch_name(bench, title, branch):
    assert bench.finished(title=title).branch == branch


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [("owl/1-fix", "owl/1-fix-2"), ("owl/1-fix/more", "owl/1-fix-2"), ("owl", "owl-1-fix")],
)
def test_a_branch_of_the_users_with_the_same_name_is_left_alone(bench, repo, theirs, ours):
    git(repo, "branch", theirs)

    job = bench.finished(title="Fix")
    job.free(drop_branch=True)

    assert job.branch == ours
    assert files_at(repo, theirs) == {"a.txt"}


def test_a_job_starts_from_its_own_base_and_not_from_the_users_checkout(bench, repo):
    git(repo, "switch", "-c", "release/1")
    release = commit(repo, {"release.txt": "r"})
    git(repo, "switch", "--detach", "main")
    git(repo, "tag", "release/1")
    write(repo, {"a.txt": "uncommitted"})

    job = bench.finished("cp a.txt copy", base="release/1")
    job.deliver(Delivery.MERGE)

    assert job.changes.fork == release
    assert git(repo, "show", "refs/heads/release/1:copy") == "one"
    assert files_at(repo, "main") == {"a.txt"}


def test_a_base_that_is_only_on_the_remote_is_explained(bench, repo, push_elsewhere):
    git(repo, "push", "origin", "main:develop")

    ending = bench.add(base="develop").run("touch x")

    assert ending.cause is Cause.REPOSITORY_UNFIT
    assert "git branch develop origin/develop" in ending.detail


def test_a_base_that_is_merely_behind_gives_way_to_its_upstream(bench, repo, push_elsewhere):
    pushed = push_elsewhere({"theirs.txt": "t"})
    before = users_things(repo)

    job = bench.finished()

    assert (job.changes.fork, job.changed) == (pushed, {"new.txt"})
    assert users_things(repo) == before


def test_a_base_with_commits_of_its_own_is_used_as_it_is(bench, repo, push_elsewhere):
    push_elsewhere({"theirs.txt": "t"})
    local = commit(repo, {"mine.txt": "m"})

    assert bench.finished().changes.fork == local


def test_a_failed_fetch_stops_nothing(bench, repo, tmp_path):
    add_remote(repo, tmp_path / "origin.git").rename(tmp_path / "gone.git")

    assert bench.finished().changes.fork == git(repo, "rev-parse", "main")


def test_a_later_run_brings_only_the_jobs_commits_onto_a_rewritten_base(bench, repo):
    commit(repo, {"regretted.txt": "r"})
    job = bench.finished()
    git(repo, "branch", "look", job.branch)
    git(repo, "config", "rebase.updateRefs", "true")
    git(repo, "reset", "--hard", "HEAD~")
    base, before = commit(repo, {"b.txt": "b"}), users_things(repo)

    assert job.run("true").cause is Cause.PASSED

    assert (job.changes.fork, job.changes.commits) == (base, 1)
    assert files_at(repo, job.branch) == {"a.txt", "b.txt", "new.txt"}
    assert users_things(repo) == before


@pytest.fixture
def conflicting(bench, repo):
    job = bench.finished("echo job > a.txt")
    commit(repo, {"a.txt": "base\n", "b.txt": "b"})
    return job


def test_a_conflict_is_handed_to_the_agent_in_a_clean_worktree(conflicting, repo):
    ending = conflicting.run(f'[ -z "$(git status --porcelain)" ] || exit 1\n{RESOLVE}')

    assert ending.cause is Cause.PASSED, ending
    assert "conflicts with it in a.txt" in conflicting.briefing
    assert (ending.changes.fork, conflicting.changed) == (git(repo, "rev-parse", "main"), {"a.txt"})


def test_a_conflict_may_be_resolved_by_a_merge(conflicting):
    ending = conflicting.run("git merge main; echo both > a.txt; git commit -am Merge")

    assert (ending.cause, conflicting.changed) == (Cause.PASSED, {"a.txt"})


def test_a_rebase_whose_last_step_could_not_tidy_up_has_finished(conflicting):
    stale = 'git rev-parse ORIG_HEAD > "$(git rev-parse --git-dir)/CHERRY_PICK_HEAD"'

    ending = conflicting.run(f"{RESOLVE}{stale}; touch more")

    assert (ending.cause, conflicting.changed) == (Cause.PASSED, {"a.txt", "more"})


@pytest.mark.parametrize(
    "script",
    ["true", "git rebase main; true", "git rebase main; git add a.txt; git rebase --continue"],
    ids=["ignored", "unfinished", "markers committed"],
)
def test_a_conflict_that_remains_is_named(conflicting, script):
    ending = conflicting.run(script)

    assert ending.cause is Cause.CONFLICT
    assert "a.txt" in ending.detail


def test_a_job_builds_on_its_parent_and_rebases_cleanly_once_that_is_squashed(bench, repo):
    parent = bench.finished("echo 1 > a.txt; git commit -qam 1; echo 2 > a.txt")
    child = bench.finished("cp a.txt copy", parent=parent)
    assert (child.changes.fork, child.changed) == (parent.changes.head, {"copy"})
    git(repo, "merge", "--squash", parent.branch)
    git(repo, "commit", "-m", "Squash")
    assert parent.standing.merged

    assert child.run("true").cause is Cause.PASSED

    assert (child.changes.fork, child.changes.commits) == (git(repo, "rev-parse", "main"), 1)


def test_listed_files_are_copied_afresh_and_never_committed(bench, repo):
    commit(repo, {"config/app.toml": "tracked"})
    private = {".env": "1", "web/.env": "2", "config/my [key].pem": "3", "data/deep/db": "4"}
    write(repo, private | {"config/app.toml": "uncommitted", "unlisted": "5"})
    bench.configure(copy=("**/.env", "config", "data/", "absent", "../*"))
    job = bench.finished("cat .env web/.env config/* data/*/* > seen; ls unlisted; git add -A")
    assert (job.worktree / "seen").read_text() == "12tracked34"
    write(repo, {".env": "new"})

    job.run("cp .env seen; git add -f .env; git -c core.hooksPath=none commit -qm Leak")

    assert (job.worktree / "seen").read_text() == "new"
    assert job.changed == {"seen"}
    assert ".env" not in git(repo, "log", "--name-only", "--format=", job.branch)
    assert "Leak" in git(repo, "log", "-1", job.branch)


def test_a_job_that_stops_tracking_a_listed_file_keeps_its_commits(bench, repo):
    commit(repo, {".env": "tracked by mistake"})
    bench.configure(copy=(".env",))
    job = bench.finished("git rm -q .env; git commit -qm Untrack; touch x")

    assert job.run("test -f .env").changes == job.endings[0].changes


def test_setup_runs_until_it_has_once_succeeded_and_again_when_the_base_has_moved(bench, repo):
    bench.configure(setup=('echo run >> "$SIGNALS/runs"', 'cat "$SIGNALS/network"'))
    job = bench.add()

    def setups_after_a_run():
        job.run("touch x")
        return (bench.folder / "runs").read_text().count("run")

    assert setups_after_a_run() == 1
    assert (job.endings[0].cause, job.changed) == (Cause.SETUP_FAILED, set())
    assert "network: No such file" in job.endings[0].detail
    (bench.folder / "network").touch()
    assert [setups_after_a_run(), setups_after_a_run()] == [2, 2]
    commit(repo, {"b.txt": "b"})
    assert setups_after_a_run() == 3
    job.free()
    assert setups_after_a_run() == 4


def test_what_setup_makes_or_edits_stays_out_of_the_diff(bench):
    install = "mkdir -p deps src; for n in $(seq 60); do touch deps/$n; done; touch src/made"
    bench.configure(setup=(f"{install}; echo relocked > a.txt",))

    job = bench.finished("touch deps/cache src/mine; git add -A; git commit -qm Mine")

    assert job.changed == {"src/mine"}
    assert (job.worktree / "deps/60").exists()


@pytest.mark.parametrize("scope", ["", "--local"])
def test_a_setup_that_installs_hooks_leaves_the_users_config_alone(bench, repo, scope):
    install = f"git config {scope} core.hooksPath .husky"
    bench.configure(setup=(install,), checks=("git config core.hooksPath", "! test -f x"))
    before = users_things(repo)

    tried = bench.workshop.try_project(bench.project, 60)
    ending = bench.add().run("touch x")

    assert tried[1].output == ending.checks[0].output == ".husky\n"
    assert ending.checks[1].base_passed
    assert users_things(repo) == before
