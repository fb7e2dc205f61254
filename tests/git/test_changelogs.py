import pytest

from owl_desktop.git.merging import MergeConflictError, merged_tree
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import git_at
from tests.support.repositories import commit, git, make_repository


def merged(tmp_path, base, ours, theirs, name="CHANGELOG.md"):
    folder = make_repository(tmp_path / "repository", base and {name: base})
    one = commit(folder, {name: ours})
    git(folder, "checkout", "--detach", "HEAD~")
    tree = merged_tree(Repo(git_at(folder)), one, commit(folder, {name: theirs}))
    return git(folder, "show", f"{tree}:{name}").rstrip()


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "both"),
    [
        ("# Log\n- 0\n", "# Log\n- a\n- 0\n", "# Log\n- b\n- 0\n", "# Log\n- a\n- b\n- 0"),
        ("- 0", "- 0\n- a", "- 0\n- b\n", "- 0\n- a\n- b"),
        ("- 0\r\n", "- a\r\n- 0\r\n", "- b\r\n- 0\r\n", "- a\r\n- b\r\n- 0"),
        (None, "# Log\n\n- a\n", "# Log\n\n- b\n", "# Log\n\n- a\n- b"),
        ("## 1\n", "## 2\n\n- a\n\n## 1\n", "## 2\n\n- b\n\n## 1\n", "## 2\n\n- a\n- b\n\n## 1"),
        (
            "0\n",
            "- Fix\n  a\n  !\n0\n",
            "- Fix\n  b\n  !\n0\n",
            "- Fix\n  a\n  !\n- Fix\n  b\n  !\n0",
        ),
        ("0\n", "Has a.\n\n0\n", "Has b.\n\n0\n", "Has a.\n\nHas b.\n\n0"),
        ("- 0\n", "- a\n- b\n- 0\n", "- b\n- 0\n", "- a\n- b\n- 0"),
    ],
)
def test_what_both_add_survives(tmp_path, base, ours, theirs, both):
    assert merged(tmp_path, base, ours, theirs) == both


def test_bytes_that_are_not_utf_8_stay_as_they_are(tmp_path):
    text = merged(tmp_path, b"0\n", b"\xe9\n0\n", b"b\n0\n", "docs/CHANGES.rst")

    assert text.encode(errors="surrogateescape") == b"\xe9\nb\n0"


@pytest.mark.parametrize(
    ("name", "ours", "theirs"), [("NEWS", "a\n", "b\n"), ("changelog.py", "a\n0\n", "b\n0\n")]
)
def test_edits_and_other_files_still_conflict(tmp_path, name, ours, theirs):
    with pytest.raises(MergeConflictError, match=name):
        merged(tmp_path, "0\n", ours, theirs, name)
