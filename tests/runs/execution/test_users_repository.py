"""Nothing that a Run starts changes the user's checkout, config, hooks or stash."""

import pytest
from msgspec.structs import replace

from owl_desktop.core.runs import Cause, Launch
from tests.support.repositories import (
    STASHING_HOOK,
    commit,
    git,
    make_repository,
    users_things,
    write,
)

HOOKS = '"$(git rev-parse --git-common-dir)/hooks"'


@pytest.mark.parametrize("shared", ["worktree", "bare"])
def test_settings_that_point_git_at_the_users_checkout_are_overridden(bench, repo, shared):
    git(repo, "config", "extensions.worktreeConfig", "true")
    if shared == "bare":
        git(repo, "config", "--worktree", "core.bare", "false")
    git(repo, "config", f"core.{shared}", repo if shared == "worktree" else "true")
    write(repo, {"a.txt": "unsaved", "untracked.txt": ""})
    before = users_things(repo)
    bench.configure(setup=("git checkout -q .",), checks=("git clean -fdq; test -e x",))

    job = bench.finished("git reset -q --hard; touch x; git add x; git commit -qm X; touch y")
    job.free()

    assert (job.changed, users_things(repo)) == ({"x", "y"}, before)


@pytest.mark.parametrize("step", ["setup", "checks"])
@pytest.mark.parametrize(
    "install",
    [
        'echo new > "$(git rev-parse --git-path hooks/pre-commit)"',
        f"cd {HOOKS}; mv pre-commit pre-commit.legacy; echo new > pre-commit",
        f"rm -r {HOOKS}",
        "git config core.hooksPath .husky",
        '"$(git --exec-path)/git" config core.hooksPath .husky',
    ],
)
def test_hooks_that_a_command_installs_do_not_stay(bench, repo, step, install):
    for sample in repo.glob(".git/hooks/*"):
        sample.unlink()
    write(repo, {".git/hooks/pre-commit": "#!/bin/sh\n"})
    before = users_things(repo)
    bench.configure(**{step: (install,)})

    bench.finished()
    bench.workshop.try_project(bench.project, 60)

    assert users_things(repo) == before


def test_initialising_a_submodule_in_setup_leaves_the_users_config(bench, repo, tmp_path):
    git(repo, "submodule", "add", make_repository(tmp_path / "lib"), "lib")
    git(repo, "commit", "--message", "Add lib")
    git(repo, "submodule", "deinit", "--all")
    before = git(repo, "config", "--local", "--list")
    bench.configure(setup=("git -c protocol.file.allow=always submodule update --init",))

    job = bench.finished("cp lib/a.txt b.txt")

    assert (job.changed, git(repo, "config", "--local", "--list")) == ({"b.txt"}, before)


def test_a_hook_that_the_agent_links_into_its_worktree_does_not_stay(bench, repo):
    ending = bench.add().run(f'touch gate; ln -s "$PWD/gate" {HOOKS}/pre-push')

    assert not (repo / ".git/hooks/pre-push").is_symlink()
    assert "hooks/pre-push" in ending.detail


@pytest.mark.parametrize("during", ["a frozen setup", "the Agent"])
def test_the_users_own_changes_to_hooks_and_config_stay(bench, repo, during):
    waits = 'touch "$SIGNALS/reached"; until [ -e "$SIGNALS/go" ]; do sleep 0.02; done'
    is_setup = during != "the Agent"
    bench.configure(setup=(waits,) if is_setup else ())
    job = bench.add()
    handle = job.start("touch x" if is_setup else f"touch x; {waits}")
    bench.wait_for("reached")
    if is_setup:
        handle.freeze()
    write(repo, {".git/hooks/pre-push": "#!/bin/sh\n"})
    git(repo, "config", "filter.mine.clean", "cat")
    before = users_things(repo)
    (bench.folder / "go").touch()
    handle.thaw()

    assert (job.wait().cause, users_things(repo)) == (Cause.PASSED, before)


@pytest.fixture
def stashing(repo):
    write(repo, {"a.txt": "the user's"})
    git(repo, "stash")
    write(repo, {".git/hooks/pre-commit": STASHING_HOOK})
    before = users_things(repo)
    yield "echo staged > a.txt; git add a.txt; echo only copy > unstaged.txt"
    assert users_things(repo) == before


def test_a_hook_that_stashes_has_a_stash_of_its_own(bench, repo, stashing):
    job = bench.finished(f"{stashing}; git commit -qm 'By the Agent'")

    assert git(repo, "log", "--format=%s", f"main..{job.branch}^") == "By the Agent"
    assert (job.changed, job.changes.set_aside) == ({"a.txt", "unstaged.txt"}, ())


def test_what_a_hook_had_stashed_when_its_run_ended_is_saved(bench, repo, stashing):
    job = bench.add()
    handle = job.start(f"{stashing}; DIE=1 git commit -qm Never")
    bench.wait_for("hidden")
    handle.end(Cause.STOPPED, "Stopped.")

    ending = job.wait()

    assert "only copy" in git(repo, "log", "-p", *ending.changes.set_aside)
    assert all(ref in ending.detail for ref in ending.changes.set_aside)


@pytest.mark.parametrize("key", ["git-crypt/keys/default", "vault.key"])
def test_a_filter_finds_its_key_in_a_worktrees_git_folder(bench, repo, tmp_path, key):
    script = f'#!/bin/sh\ntest -f "$(git rev-parse --git-dir)/{key}" && tr a-z n-za-m\n'
    write(tmp_path, {"crypt": script})
    write(repo, {f".git/{key}": "dummy"})
    for name in ("smudge", "clean"):
        git(repo, "config", f"filter.crypt.{name}", tmp_path / "crypt")
    git(repo, "config", "filter.crypt.required", "true")
    commit(repo, {".gitattributes": "vault.txt filter=crypt\n", "vault.txt": "plain\n"})
    bench.configure(checks=("grep plain vault.txt",))

    job = bench.finished("echo more >> vault.txt")
    assert all(step.passed for step in bench.workshop.try_project(bench.project, 60))
    job.free()

    assert git(repo, "cat-file", "blob", f"{job.branch}:vault.txt") == "cynva\nzber"
    assert (repo / ".git" / key).exists()


def test_unstaged_edits_that_a_killed_hook_had_hidden_are_put_back(bench, repo):
    hides = 'git diff > "$SIGNALS/patch"; git checkout -- .; touch "$SIGNALS/hidden"; sleep 600'
    write(repo, {".git/hooks/pre-commit": f"#!/bin/sh\n{hides}\n"})
    job = bench.add()
    handle = job.start("touch b; git add b; echo unstaged > a.txt; git commit -m B")
    bench.wait_for("hidden")
    handle.end(Cause.STOPPED, "Stopped.")

    ending = job.wait()

    assert (git(repo, "show", f"{job.branch}:a.txt"), job.changed) == ("unstaged", {"a.txt", "b"})
    assert ending.changes.set_aside == ()


@pytest.mark.parametrize("launch", [Launch.IDLE, Launch.USER])
def test_a_hook_that_the_agent_installs_is_undone_at_night_and_named_by_day(bench, repo, launch):
    job = bench.add()
    order = job.order_for(f"echo lint > {HOOKS}/pre-push")
    job.handle = bench.workshop.launch(replace(order, run=replace(order.run, launch=launch)), job)

    assert "hooks/pre-push" in job.wait().detail
    assert (repo / ".git/hooks/pre-push").exists() is (launch is Launch.USER)


def test_installing_lfs_in_setup_leaves_the_users_hooks_and_global_config(bench, repo, fresh_home):
    write(fresh_home, {".gitconfig": "[user]\nname = Mine\n"})
    before = users_things(repo)
    bench.configure(setup=("git lfs install",))

    bench.finished()

    assert (fresh_home / ".gitconfig").read_text() == "[user]\nname = Mine\n"
    assert users_things(repo) == before
