from contextlib import closing

import pytest

from tests.support.repositories import make_repository
from tests.support.workbench import Workbench


@pytest.fixture
def repo(tmp_path):
    return make_repository(tmp_path / "api")


@pytest.fixture
def bench(tmp_path, repo):
    with closing(Workbench(tmp_path, repo)) as bench:
        yield bench
