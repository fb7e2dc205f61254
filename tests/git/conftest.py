import pytest

from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import git_at
from tests.support.repositories import make_repository


@pytest.fixture
def checkout(tmp_path):
    return make_repository(tmp_path / "api")


@pytest.fixture
def repo(checkout):
    return Repo(git_at(checkout))
