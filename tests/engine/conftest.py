import pytest

from tests.support.night import Night


@pytest.fixture
def night(tmp_path):
    """Monday at 23:00, with the Project "api" on the Account "work", and the user still there."""
    with Night(tmp_path / "owl") as night:
        night.add_account("work")
        night.add_project("api", "work")
        yield night


@pytest.fixture
def two_accounts(night):
    """Adds the Project "web" on the Account "spare"."""
    night.add_account("spare")
    night.add_project("web", "spare")


@pytest.fixture
def claude(night):
    """Adds the Project "app" on an Account that can be probed, "claude"."""
    night.add_account("claude", "claude")
    night.add_project("app", "claude")
