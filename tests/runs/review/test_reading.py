"""What the reading screen is given, from real git."""

import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.core.review.records import WORKTREE, Comment, Lines, Review, Side, View
from owl_desktop.runs.orders import FileOrder
from tests.support.repositories import commit, git, write


def read(bench, job, comments=(), **view):
    return bench.workshop.reading(job.work, View(**view), comments)


def changed_lines(reading):
    patches = {each.diff.change.path: each.diff.patch for each in reading.files}
    return {path: [x for x in it.splitlines() if x[0] in "+-"] for path, it in patches.items()}


def review_of(job):
    return Review(id=1, job_id=1, fork=job.changes.fork, head=job.changes.head, run_number=1, at=0)


def test_the_second_look_shows_how_a_conflict_with_the_base_was_resolved(bench):
    job = bench.finished("echo mine > a.txt; echo same > same.txt")
    review = review_of(job)
    commit(bench.repository, {"a.txt": "theirs\n", "base.txt": "Only the base has this\n"})
    job.run("git reset -q --hard main; echo both > a.txt; echo same > same.txt")

    reading = read(bench, job, since=review)

    conflict = ["<<<<<<< the base", "theirs", "=======", "mine", ">>>>>>> as reviewed"]
    assert changed_lines(reading) == {"a.txt": [*(f"-{line}" for line in conflict), "+both"]}
    assert reading.files[0].conflicted


def test_a_comment_follows_a_rename_and_outlives_its_file(bench):
    job = bench.finished("seq 20 > long.txt; echo gone > gone.txt")
    usual = {"id": 1, "job_id": 1, "side": Side.NEW, "commit": job.changes.head, "text": "Why?"}
    comments = [
        Comment(path=path, first=1, last=1, code="1", **usual) for path in ("long.txt", "gone.txt")
    ]
    job.run("rm long.txt gone.txt; seq 0 20 > 'new name.txt'")

    placed = bench.workshop.place_comments(job.work, comments)

    assert [(each.now, each.changed) for each in placed] == [
        (Lines("new name.txt", 2, 2), False),
        (None, True),
    ]


def test_white_space_can_be_ignored_and_changes_no_digest(bench):
    commit(bench.repository, {"b.txt": "one\ntwo\n"})
    job = bench.finished("echo '  one' > a.txt; printf ' one\\n2\\n' > b.txt")

    reading = read(bench, job, ignore_space=True)

    assert changed_lines(reading) == {"a.txt": [], "b.txt": ["-two", "+2"]}
    assert [each.diff.change.added for each in reading.files] == [0, 1]
    assert [each.digest for each in reading.files] == [f.digest for f in read(bench, job).files]


def test_only_names_and_the_bases_attributes_make_a_file_generated(bench):
    rules = "api.py linguist-generated\n*.svg -diff\nkeep.lock -linguist-generated\n"
    commit(bench.repository, {".gitattributes": rules})
    job = bench.finished(
        "for f in api.py a.svg keep.lock uv.lock x.min.js hidden.py; do echo $f > $f; done\n"
        "echo 'hidden.py linguist-generated' >> .gitattributes"
    )

    kinds = {each.diff.change.path: each.kind for each in read(bench, job).files}

    assert kinds == {
        **dict.fromkeys((".gitattributes", "hidden.py", "keep.lock"), "code"),
        **dict.fromkeys(("api.py", "a.svg", "x.min.js"), "generated"),
        "uv.lock": "lock",
    }


def test_an_image_is_read_before_and_after_up_to_a_limit(bench):
    commit(bench.repository, {"a.png": b"\x89PNG\0\xff\r\n", "large": bytes(17 * 2**20)})
    job = bench.finished("printf '\\0new' > a.png")

    old, new = (bench.workshop.read_file(job.work, FileOrder("a.png", side)) for side in Side)

    assert (old.data, new.data) == (b"\x89PNG\0\xff\r\n", b"\0new")
    with pytest.raises(OwlError, match="not a text file"):
        new.lines()
    with pytest.raises(OwlError, match="larger than 16 MiB"):
        bench.workshop.read_file(job.work, FileOrder("large", Side.NEW))


def test_a_job_at_work_shows_all_its_changes_and_nothing_is_touched(bench):
    commit(bench.repository, {"old.txt": "old\n", "becomes-a-folder": "file\n"})
    job = bench.add()
    job.start(
        "echo 1 > done.txt; git add .; git commit -qm Done; echo 2 > staged.txt; git add .\n"
        "echo two > a.txt; echo 3 > loose.txt; rm old.txt becomes-a-folder; mkfifo pipe\n"
        "mkdir becomes-a-folder; echo 4 > becomes-a-folder/in; git init -q nested\n"
        'ln -s "$SIGNALS/private" link; echo private > "$SIGNALS/private"; sleep 600'
    )
    bench.wait_for("private")
    folder = bench.repository / ".git"
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    reading = read(bench, job, uncommitted=True)

    assert changed_lines(reading) == {
        "a.txt": ["-one", "+two"],
        "becomes-a-folder": ["-file"],
        "becomes-a-folder/in": ["+4"],
        "done.txt": ["+1"],
        "link": [f"+{bench.folder}/private"],
        "loose.txt": ["+3"],
        "old.txt": ["-old"],
        "staged.txt": ["+2"],
    }
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before
    loose = FileOrder("loose.txt", Side.NEW, reading.after)
    assert bench.workshop.read_file(job.work, loose).lines() == ["3"]
    for path in ("link", "../../../private", str(bench.folder / "private")):
        with pytest.raises(OwlError, match="has no file"):
            bench.workshop.read_file(job.work, FileOrder(path, Side.NEW, WORKTREE))


def test_a_look_at_the_worktree_leaves_out_a_sandboxs_placeholders(bench):
    commit(bench.repository, {".mcp.json": "{}\n"})
    job = bench.finished()
    write(job.worktree, {".bashrc": "", ".mcp.json": "", ".gitconfig": "mine\n"})

    shown = changed_lines(read(bench, job, uncommitted=True))

    assert set(shown) == {".mcp.json", ".gitconfig", "new.txt"}


def test_a_look_at_the_worktree_takes_no_settings_from_it(bench):
    job = bench.finished()
    planted = ("filter.planted.clean", f"touch '{bench.folder}/ran'; cat")
    git(job.worktree, "config", "extensions.worktreeConfig", "true")
    git(job.worktree, "config", "--worktree", *planted)
    (job.worktree / ".git").unlink()
    git(job.worktree, "init")
    git(job.worktree, "config", *planted)
    write(job.worktree, {".gitattributes": "* filter=planted\n"})

    assert ".gitattributes" in changed_lines(read(bench, job, uncommitted=True))
    assert not (bench.folder / "ran").exists()


SOURCES = {
    "tests/test_a.py": "def test_x(): ...\nclass TestB:\n    def test_x(self): ...\n",
    "web/a.test.js": "describe('sums', () => {\n  it(\"adds [two]\", () => {})\n})\n",
    "one/a_test.go": "package one\nfunc TestSum(t *testing.T) {}\n",
    "two/a_test.go": "package two\n\nfunc TestSum(t *testing.T) {}\n",
    "src/lib.rs": "fn call() { adds_up() }\nmod tests {\n    fn adds_up() {}\n}\n",
}


def test_a_test_is_found_by_the_id_that_its_runner_gives_it(bench):
    commit(bench.repository, SOURCES)
    job = bench.finished("git rm -q web/a.test.js")
    expected = {
        "tests/test_a.py::TestB::test_x[a::b] #2": "tests/test_a.py:3",
        "tests.test_a.TestB::test_x": "tests/test_a.py:3",
        "tests/test_a.py": "tests/test_a.py:1",
        "web/a.test.js::sums::adds [two]": "web/a.test.js:2",
        "example.com/m/two::TestSum::with_zero": "two/a_test.go:3",
        "sums::tests::adds_up": "src/lib.rs:3",
        "nowhere::-e": "None",
    }

    found = {test: str(bench.workshop.find_test(job.work, test, Side.OLD)) for test in expected}

    assert found == expected
    assert bench.workshop.find_test(job.work, "web/a.test.js::adds [two]", Side.NEW) is None
