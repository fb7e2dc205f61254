import pytest

from owl_desktop.core.jobs import JobState
from owl_desktop.core.labels import review_labels
from owl_desktop.core.work import Changes, FileChange, Standing
from tests.support.worlds import job, project, world

EDITS_TESTS = ["tests or their configuration edited"]


def reviewed(id, *paths, status="modified", old_path=None, **fields):
    files = tuple(FileChange(path=path, status=status, old_path=old_path) for path in paths)
    usual = {"state": JobState.REVIEW, "checks_passed": 1}
    return job(id, changes=Changes(fork="a", head="b", files=files), **{**usual, **fields})


def labels(*jobs, **fields):
    checked = project(checks=("./check.sh --all",))
    return review_labels(jobs[0], world(*jobs, projects=[checked], **fields))


def test_plain_checked_work_has_no_label():
    assert labels(reviewed(1, "src/contest.py", "latest.md", "src/inspect/a.py")) == []


def test_no_changes_is_all_there_is_to_say():
    assert labels(reviewed(1, checks_passed=0)) == ["no changes"]


def test_work_that_no_check_has_seen_says_so():
    assert labels(reviewed(1, "a.py", checks_passed=0)) == ["no checks"]


def test_only_a_job_in_review_is_labelled():
    assert labels(reviewed(1, state=JobState.BLOCKED)) == []


@pytest.mark.parametrize(
    "path", ["tests/a.py", "pkg/test_a.py", "a_test.go", "src/a.spec.ts", "OrderTest.java"]
)
def test_a_changed_or_deleted_test_is_pointed_out_but_a_new_one_is_not(path):
    assert labels(reviewed(1, path)) == EDITS_TESTS
    assert labels(reviewed(1, path, status="deleted")) == EDITS_TESTS
    assert labels(reviewed(1, "gone.txt", status="renamed", old_path=path)) == EDITS_TESTS
    assert labels(reviewed(1, path, status="added")) == []


@pytest.mark.parametrize(
    "path", ["tests/conftest.py", "jest.config.js", ".github/workflows/ci.yml", "check.sh"]
)
def test_test_configuration_is_pointed_out_even_when_it_is_new(path):
    assert labels(reviewed(1, path, status="added")) == EDITS_TESTS


def test_what_has_happened_in_the_repository_since_is_pointed_out():
    standings = {1: Standing(base_moved=True, branch_moved=True)}
    found = labels(reviewed(1, "a.py"), standings=standings)
    assert found == ["base has moved", "branch changed since its checks"]


def test_jobs_of_one_project_overlap_unless_one_builds_on_the_other():
    assert labels(
        reviewed(2, "a.py", parent_id=1),
        reviewed(1, "a.py"),
        reviewed(3, "a.py", parent_id=2),
        reviewed(4, "b.py"),
        reviewed(5, "a.py", project=2),
        reviewed(38, "a.py", "b.py"),
    ) == ["overlaps #38"]


@pytest.mark.parametrize(
    ("check", "found"),
    [
        ("python3 -u a.py", EDITS_TESTS),
        ("make && CI=1 ./a.py", EDITS_TESTS),
        ("uv run 'a.py'", EDITS_TESTS),
        ("ruff check a.py", []),
        ("test -f a.py", []),
    ],
)
def test_a_file_that_a_check_only_looks_at_is_not_its_script(check, found):
    job = reviewed(1, "a.py")
    assert review_labels(job, world(job, projects=[project(checks=(check,))])) == found
