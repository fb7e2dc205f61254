"""What the commands say of files that no commit holds, and how they tidy up."""

import shutil
from pathlib import Path

from tests.support.repositories import git

IGNORES = "echo out > .gitignore; mkdir out; echo mine > out/tool.py"


def reviewed(owl, does):
    job_id = owl.add("Work", does=does)
    owl("start", job_id, "--wait")
    return job_id


def test_the_review_names_what_is_left_out_and_points_to_its_copy(owl):
    job_id = reviewed(owl, IGNORES)
    assert "Left out of the commit: out/tool.py" in owl("status").words
    assert f"owl jobs show {job_id}" in owl("jobs", "diff", job_id).err

    accepted = owl("jobs", "accept", job_id, "--merge")

    job = owl.job(job_id)
    assert job["left_out"] == [{"path": "out/tool.py", "why": "ignored", "size": 5, "files": 1}]
    assert Path(job["kept"], "out/tool.py").read_text() == "mine\n"
    assert job["kept"] in accepted.out
    assert job["kept"] in owl("jobs", "show", job_id).out


def test_a_worktree_with_too_much_to_keep_stays_until_it_is_freed(owl):
    job_id = reviewed(owl, f"{IGNORES}; truncate -s 51M out/model.bin")
    worktree = Path(owl.job(job_id)["worktree"])

    assert f"owl jobs free {job_id}" in owl("jobs", "accept", job_id).words
    (worktree / "out/model.bin").rename(worktree / "out/moved.bin")
    assert owl.json("gc")["staying"] == [job_id]
    assert "--yes" in owl("jobs", "free", job_id, status=1).err
    assert worktree.exists()

    assert "Deleted out/moved.bin" in owl("jobs", "free", job_id, "--yes").words
    assert (worktree.exists(), owl.job(job_id)["actions"]) == (False, ["reopen"])
    assert "no worktree" in owl("jobs", "free", job_id, status=1).err


def test_gc_prunes_deleted_worktrees_and_deletes_merged_branches_on_request(owl):
    merged, kept, waiting = (reviewed(owl, f"touch {name}") for name in "xyz")
    owl("jobs", "accept", merged, "--merge")
    owl("jobs", "accept", kept)
    shutil.rmtree(owl.job(waiting)["worktree"])

    collected = owl.json("gc")
    assert (collected["pruned"], collected["branches"]) == (1, 0)
    assert owl("gc", "--branches").words == "Removed 1 merged branch."

    left = git(owl.folder / "api", "branch", "--list", "owl/*").split()
    assert left == [owl.job(kept)["branch"], owl.job(waiting)["branch"]]


def test_the_review_says_that_the_base_could_not_be_fetched(owl):
    repository = owl.folder / "api"
    git(repository, "remote", "add", "origin", owl.folder / "unplugged")
    git(repository, "config", "branch.main.remote", "origin")
    git(repository, "config", "branch.main.merge", "refs/heads/main")

    job_id = reviewed(owl, "touch x")

    assert [label["code"] for label in owl.job(job_id)["coded_labels"]] == ["base_not_fetched"]
    assert "unplugged" in owl("jobs", "show", job_id).out
