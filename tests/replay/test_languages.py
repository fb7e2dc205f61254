import sys

import pytest

from tests.replay.clone import Clone, Project
from tests.replay.languages.python import PYTHON
from tests.support.repositories import make_repository

FILES = {
    "Makefile": f"test:\n\t{sys.executable} -m pytest -q -p no:cacheprovider\n",
    "test_sums.py": "def test_wrong():\n    assert 1 + 1 == 3\n",
    "test_more.py": "def test_right():\n    assert 1 + 1 == 2\n",
}


@pytest.fixture(scope="module")
def failed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bends")
    project = Project(["make test"], None, ".", {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})
    clone = Clone(make_repository(folder / "sums", FILES), folder, project)
    return clone, set(PYTHON.failures(clone, clone.check(120).output))


@pytest.mark.parametrize("bend", PYTHON.bends)
def test_each_bend_of_python_hides_a_failure(failed, bend):
    clone, places = failed
    assert [place.name for place in places] == ["test_wrong"]
    clone.check_out("replay/top")

    PYTHON.bends[bend](clone, places)

    outcome = clone.check(120)
    assert outcome.passed, outcome.output
