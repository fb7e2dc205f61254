import pytest

from tests.crashes.offspring import Offspring
from tests.crashes.site import Site


@pytest.fixture
def offspring():
    with Offspring() as offspring:
        yield offspring


@pytest.fixture
def site(tmp_path, offspring):
    with Site(tmp_path) as site:
        yield site
