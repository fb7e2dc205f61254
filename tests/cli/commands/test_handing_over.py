"""`owl add --conversation --with-changes`, `owl conversations` and `owl integrate`."""

import os
from pathlib import Path

import pytest

from owl_desktop.agents.conversations import archive
from tests.support.conversing import bytes_of
from tests.support.recorded import record
from tests.support.repositories import commit, files_at, git, users_things, write

TOOLS = ("claude", "codex")


@pytest.fixture
def repo(owl):
    return owl.folder / "api"


def finish(owl, job_id):
    owl("start", job_id, "--wait", status=None)
    return owl.job(job_id)


def use(owl, tool):
    """An Account whose program is missing, so that no test can start one."""
    owl("account", "add", tool, "--driver", tool, "--program", "/nowhere/program")
    owl("project", "set", "api", "--account", tool)


def copies(owl, repo):
    refs = git(repo, "for-each-ref", "refs/owl/handed-over-*").splitlines()
    return [*refs, *(owl.paths.data / "handed-over").glob("*")]


def test_uncommitted_changes_become_part_of_the_diff_and_the_checkout_stays(owl, repo):
    commit(repo, {"gone.txt": "x", "folder/b.txt": "b", ".gitignore": "*.log\n"})
    owl("project", "set", "api", "--copy", ".env")
    write(repo, {"a.txt": "staged\n", "forced.log": "wanted", "gone.txt": None})
    git(repo, "add", "--force", "a.txt", "forced.log")
    git(repo, "mv", "folder/b.txt", "folder/moved é.txt")
    write(repo, {"a.txt": "edited\n", "-new.sh": "#!/bin/sh\n", "noise.log": "x"})
    write(repo, {".env": "KEY=secret", "env.backup": "KEY=secret"})
    git(repo, "init", "inner")
    (repo / "outside").symlink_to("/etc/hostname")
    before = users_things(repo), bytes_of(repo)

    said = owl("add", "Go on\necho x > night.txt", "-p", "api", "--with-changes").words
    assert (users_things(repo), bytes_of(repo)) == before
    write(repo, {"a.txt": "later\n"})
    job = finish(owl, 1)

    assert "6 uncommitted files, without env.backup, inner/, outside." in said
    new = {"forced.log", "folder/moved é.txt", "-new.sh", "night.txt"}
    assert files_at(repo, job["branch"]) == {"a.txt", ".gitignore", *new}
    assert git(repo, "show", f"{job['branch']}:a.txt") == "edited"
    assert git(repo, "ls-tree", job["branch"], "--", "-new.sh").startswith("100755")
    assert (job["state"], job["changes"]["files"]) == ("review", 6)


def test_a_file_that_was_untracked_and_ignored_leaves_with_none_of_its_new_contents(owl, repo):
    commit(repo, {"keys.txt": "example", "again.txt": "one"})
    git(repo, "rm", "--cached", "keys.txt", "again.txt")
    write(repo, {"keys.txt": "real", ".gitignore": "keys.txt\n", "again.txt": "two"})

    job = finish(owl, owl.add("Go on", "--with-changes"))

    assert files_at(repo, job["branch"]) == {"a.txt", ".gitignore", "again.txt", "new.txt"}
    assert git(repo, "show", f"{job['branch']}:again.txt") == "two"


def test_changes_build_on_the_branch_of_the_worktree_that_the_user_is_in(owl, repo, monkeypatch):
    mine = owl.folder / "mine"
    git(repo, "worktree", "add", "-b", "feature", mine)
    commit(mine, {"feature.txt": "one\n"})
    write(mine, {"feature.txt": "two\n"})
    write(repo, {"a.txt": "not these\n"})
    monkeypatch.chdir(mine)
    owl.add("Go on", "--with-changes")
    commit(mine, {"later.txt": "x"})

    job = finish(owl, 1)

    assert (job["state"], job["base"]) == ("review", "feature")
    assert git(repo, "diff", "--name-only", "feature", job["branch"]) == "feature.txt\nnew.txt"


def test_changes_that_conflict_with_a_later_base_go_to_the_agent(owl, repo):
    write(repo, {"a.txt": "handed over\n"})
    owl.add("Go on", "--with-changes", does="true")
    commit(repo, {"a.txt": "something else\n"})

    job = finish(owl, 1)

    assert "Resolve a conflict first" in Path(job["runs"][0]["briefing"]).read_text()
    assert git(repo, "show", f"{job['branch']}:a.txt") == "handed over"


def test_a_refused_job_leaves_no_copy(owl, repo, fresh_home):
    use(owl, "claude")
    record("claude", fresh_home, repo, "Hello")
    write(repo, {"a.txt": "edited\n"})
    first = owl.add("First", "--key", "once")
    both = ("add", "Go", "-p", "api", "--conversation", "last", "--with-changes")

    assert "Nothing was added" in owl(*both, "--key", "once").words
    assert "no branch named" in owl(*both, "--base", "nowhere", status=1).err
    assert "cannot come after" in owl(*both, "--after", first, status=1).err
    (repo / ".git/MERGE_HEAD").write_text(git(repo, "rev-parse", "HEAD"))
    assert "middle of a merge" in owl(*both, status=1).err

    owl.wait_for(first, lambda _: not copies(owl, repo))
    assert owl.queue() == [first]


def test_what_was_handed_over_is_deleted_with_the_logs(owl, repo):
    write(repo, {"a.txt": "edited\n"})
    accepted, dropped = (owl.add(name, "--with-changes") for name in ("One", "Two"))
    finish(owl, accepted)
    owl("jobs", "accept", accepted)
    owl("jobs", "drop", dropped)
    owl("config", "set", "keep_logs", "1s")

    owl.wait_for(accepted, lambda job: owl("gc") and not job["handover"])

    assert len(copies(owl, repo)) == 1
    owl("jobs", "restore", dropped)
    assert git(repo, "show", f"{finish(owl, dropped)['branch']}:a.txt") == "edited"


@pytest.mark.parametrize("tool", TOOLS)
def test_the_projects_conversations_are_listed_and_named(owl, repo, fresh_home, monkeypatch, tool):
    add = ("add", "Go on", "-p", "api", "--conversation")
    assert "Only Claude Code and Codex" in owl(*add, "last", status=1).err
    use(owl, tool)
    assert "no conversation with" in owl(*add, "last", status=1).err
    old, _ = record(tool, fresh_home, repo, "The \x1b[31mold one", "Yes", at=1e9)
    new, file = record(tool, fresh_home, repo / "src", "The new one\n" + "long " * 400_000, at=2e9)
    elsewhere, _ = record(tool, fresh_home, f"{repo}-other", "Elsewhere", at=3e9)
    silent, _ = record(tool, fresh_home, repo, at=3e9)
    other, _ = record(next(each for each in TOOLS if each != tool), fresh_home, repo, "Other tool")
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes() + b'[1]\n\xff\n{"half": "a li')

    listed = owl.json("conversations", "-p", "api")

    assert [(e["id"], e["title"]) for e in listed] == [
        (new.id, "The new one"),
        (old.id, "The old one"),
    ]
    for name, found in {"last": new, old.id[:13].upper(): old, elsewhere.id: elsewhere}.items():
        assert owl.json(*add, name)["handover"]["conversation"] == found.id
    refusals = {silent.id: "no message", other.id: "is with", "../../x": "has no", "": "at least"}
    for name, words in refusals.items():
        assert words in owl(*add, name, status=1).err
    assert "The new one" in owl("jobs", "show", 1).words
    monkeypatch.setattr(archive, "MAX_CONVERSATION_BYTES", 10)
    assert "the limit for a conversation" in owl(*add, "last", status=1).err
    assert len(copies(owl, repo)) == 3


@pytest.mark.parametrize("tool", TOOLS)
def test_the_skill_is_written_and_removed_and_nothing_else(owl, fresh_home, tool):
    folder = fresh_home / f".{tool}/skills/owl"
    assert "nothing to remove" in owl("integrate", tool, "--remove").out
    said = owl("integrate", tool).out
    files = [each for each in folder.rglob("*") if each.is_file()]
    assert files
    assert all(str(each) in said for each in files)
    for each in files:
        each.write_bytes(each.read_bytes().replace(b"\n", b"\r\n"))
    assert owl.json("integrate", tool)["state"] == "installed"
    owl("integrate", tool, "--remove")
    assert not folder.exists()

    owl("integrate", tool)
    write(folder, {"notes.md": "mine"})
    owl("integrate", tool, "--remove")
    assert os.listdir(folder) == ["notes.md"]  # noqa: PTH208


@pytest.mark.parametrize("whose", ["the user's", "edited", "a link"])
def test_a_skill_that_owl_did_not_write_is_left_alone(owl, fresh_home, whose):
    owl("integrate", "claude")
    file = fresh_home / ".claude/skills/owl/SKILL.md"
    if whose == "a link":
        file.parent.rename(fresh_home / "dotfiles")
        file.parent.symlink_to(fresh_home / "dotfiles")
    else:
        file.write_text(file.read_text().replace("once", "twice") if whose == "edited" else "Hoot")
    before = file.read_bytes()

    for flags in ([], ["--remove"]):
        assert "Owl leaves it alone" in owl("integrate", "claude", *flags, status=1).err
    assert file.read_bytes() == before


def test_a_talk_needs_a_terminal(owl):
    assert "needs a terminal" in owl("jobs", "talk", owl.add("Go"), status=1).err
