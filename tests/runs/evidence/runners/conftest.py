import pytest

from tests.support.recording import Checkout


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)
