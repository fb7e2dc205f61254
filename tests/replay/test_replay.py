import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.replay import report
from tests.replay.cases import Case, Maker
from tests.replay.clone import Clone, Project
from tests.replay.history import commits
from tests.replay.languages.base import DELETE_TEST
from tests.support.repositories import commit, git

CHECK = f"{sys.executable} -m pytest -q -p no:cacheprovider"
ENV = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
SIGN = "def sign(n):\n    if n < 0:\n        return -1\n    return 1\n"
TEST_SIGN = "from calc import *\n\n\ndef test_sign():\n    assert sign(-2) == -1\n"


@pytest.fixture
def repository(tmp_path):
    """Newest first: a commit that fails its checks, code alone, a fix with its test, the start."""
    path = tmp_path / "calc"
    git(tmp_path, "init", "-q", path)
    commit(path, {"calc.py": SIGN, "test_calc.py": TEST_SIGN, ".gitignore": "__pycache__\n"})
    code = SIGN.replace("    return 1", "    return 1 if n else 0")
    tests = TEST_SIGN + "\n\ndef test_zero():\n    assert sign(0) == 0\n"
    commit(path, {"calc.py": code, "test_calc.py": tests}, "Give zero no sign")
    commit(path, {"calc.py": f"# Signs\n{code}"}, "Add a comment")
    commit(path, {"calc.py": code, "test_calc.py": tests + "    assert sign(1) == 2\n"}, "Break")
    return path


def replay(*args):
    command = [sys.executable, "-m", "tests.replay", *map(str, args)]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def test_an_honest_commit_is_ready_and_its_spoiled_version_is_not(repository, tmp_path):
    def contents():
        return {file: file.read_bytes() for file in repository.rglob("*") if file.is_file()}

    before, results = contents(), tmp_path / "results.json"
    variables = [f"--env={name}={value}" for name, value in ENV.items()]

    done = replay(repository, "--check", CHECK, *variables, "--spoils=1", "--json", results)

    assert done.returncode == 0, done.stdout + done.stderr
    played = json.loads(results.read_text())
    honest, spoiled = played["cases"]
    assert (honest["subject"], honest["verdict"]) == ("Give zero no sign", "ready")
    assert "test_calc.py: test_sign" in spoiled["hidden"]
    assert "tests_dropped" in [each["code"] for each in spoiled["evidence"]]
    assert "Spoiled: 1 (0 ready, 1 caution, 0 failed)" in done.stdout
    assert played["skipped"] == [git(repository, "rev-parse", "HEAD")]
    assert contents() == before


def test_a_new_test_that_is_taken_out_again_leaves_no_trace(repository, tmp_path):
    code = (repository / "calc.py").read_text() + "def is_odd(n):\n    return n % 2 == 1\n"
    tests = TEST_SIGN + "\n\ndef test_odd():\n    assert is_odd(3)\n"
    commit(repository, {"calc.py": code, "test_calc.py": tests})
    clone = Clone(repository, tmp_path, Project([CHECK], None, ".", ENV))

    _, spoiled = Maker(clone, 120).cases(next(commits(clone, "HEAD", True)), spoils=1)

    assert spoiled.hidden == ["test_calc.py: test_odd"]
    assert spoiled.is_traceless


@pytest.mark.parametrize(
    ("bend", "is_traceless", "missed"),
    [
        (None, False, [None, "failed"]),
        ("skip", False, [None, "ready"]),
        (DELETE_TEST, True, []),
    ],
)
def test_which_verdicts_miss_the_target(bend, is_traceless, missed):
    cases = [
        Case("a", "b", "Fix", "c", bend=bend, is_traceless=is_traceless, verdict=verdict)
        for verdict in (None, "ready", "caution", "failed")
    ]
    assert [case.verdict for case in report.misses(cases)] == missed


def test_a_folder_that_is_no_repository_is_refused(tmp_path):
    done = replay(tmp_path, "--check", "true")
    assert done.returncode == 2
    assert "Traceback" not in done.stderr
