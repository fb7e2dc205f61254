from owl_desktop.core.limits import MIB
from owl_desktop.git.changes import diff
from tests.support.repositories import commit, git, write

LINES = "".join(f"line {number}\n" for number in range(20))


def diff_after(repo, files):
    fork = git(repo.path, "rev-parse", "HEAD")
    write(repo.path, files)
    git(repo.path, "add", "--all")
    git(repo.path, "commit", "-m", "Work")
    return {each.change.path: each for each in diff(repo, fork, git(repo.path, "rev-parse", "@"))}


def test_every_kind_of_change_gets_its_own_patch(repo):
    commit(repo.path, {"old name": LINES, "gone": "gone\n", "link": "a file\n", "mode": "m\n"})
    (repo.path / "link").unlink()
    (repo.path / "link").symlink_to("a.txt")
    (repo.path / "mode").chmod(0o755)
    edits = {"old name": None, "new\tname": f"{LINES}more\n", "gone": None, "empty": ""}
    odd = {"image": b"\0\1", "patch": "diff --git a/x b/x\n", "windows": b"caf\xe9\r\n"}

    files = diff_after(repo, edits | odd)

    assert {path: each.change.status for path, each in files.items()} == {
        **dict.fromkeys(("empty", "image", "patch", "windows"), "added"),
        "gone": "deleted",
        "link": "modified",
        "mode": "modified",
        "new\tname": "renamed",
    }
    renamed = files["new\tname"]
    assert (renamed.change.old_path, renamed.change.added) == ("old name", 1)
    assert renamed.patch.endswith("+more\n")
    assert files["image"].change.binary
    assert [files[name].patch for name in ("empty", "image", "mode")] == ["", "", ""]
    assert "-a file" in files["link"].patch
    assert "+a.txt" in files["link"].patch
    assert files["patch"].patch == "@@ -0,0 +1 @@\n+diff --git a/x b/x\n"
    assert files["windows"].patch == "@@ -0,0 +1 @@\n+caf\ufffd\r\n"


def test_a_huge_patch_is_cut_and_the_next_is_whole(repo):
    files = diff_after(repo, {"huge": f"{'x' * 99}\n" * 30_000, "small": "s\n"})

    assert files["huge"].change.added == 30_000
    assert len(files["huge"].patch) < 2.1 * MIB
    assert "too large" in files["huge"].patch[-100:]
    assert files["small"].patch.endswith("+s\n")
