import pytest

from tests.store.sample import ACCOUNT, JOB, PROJECT, opened, write_sample


@pytest.fixture
def database(tmp_path):
    """The path of a database with every kind of row."""
    return write_sample(tmp_path / "owl.db")


@pytest.fixture
def store(tmp_path):
    """It holds one Account, one Project and one Job."""
    with opened(tmp_path / "small.db") as store:
        with store.transaction():
            for record in (ACCOUNT, PROJECT, JOB):
                store.add(record)
        yield store
