from contextlib import ExitStack, closing

import pytest

from tests.support.repositories import make_repository
from tests.support.workbench import Workbench


@pytest.fixture
def repo(tmp_path):
    return make_repository(tmp_path / "api")


@pytest.fixture
def new_bench():
    with ExitStack() as stack:
        yield lambda *arguments: stack.enter_context(closing(Workbench(*arguments)))


@pytest.fixture
def bench(new_bench, tmp_path, repo):
    return new_bench(tmp_path, repo)
