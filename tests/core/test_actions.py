import shlex

import pytest
from msgspec.structs import replace

from owl_desktop.core import lifecycle, remedies
from owl_desktop.core.accounts import Account, SignIn
from owl_desktop.core.actions import Action, allowed_actions, require_allowed
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import JobState
from tests.support.worlds import active, job, world


def test_an_active_job_cannot_be_edited():
    working = active(1)
    assert Action.EDIT not in allowed_actions(working, world(working))


def test_a_dropped_job_can_be_restored_until_it_expires():
    dropped = lifecycle.drop(job(1))
    assert allowed_actions(dropped, world(job(2))) == (Action.RESTORE,)
    assert allowed_actions(replace(dropped, expired=True), world(job(2))) == ()


def test_a_refusal_that_more_runs_would_lift_has_that_remedy():
    with pytest.raises(OwlError) as refusal:
        require_allowed(Action.RETRY, job(7, state=JobState.EXHAUSTED, ttl=0), world())
    assert refusal.value.remedy.command == ("owl", "jobs", "extend", "7")


@pytest.mark.parametrize(
    ("fields", "command"),
    [
        ({}, "owl account login 'my work'"),
        ({"sign_in": SignIn.SEPARATE}, "owl account login 'my work'"),
        ({"sign_in": SignIn.TOKEN}, "owl account set 'my work' --token-stdin"),
        ({"sign_in": SignIn.API_KEY}, "owl account set 'my work' --api-key-stdin"),
        ({"command": "agent"}, None),
    ],
)
def test_a_login_is_advised_only_to_an_account_that_has_one(fields, command):
    remedy = remedies.sign_in(Account(id=1, name="my work", driver="any", **fields))
    assert (remedy and shlex.join(remedy.command)) == command
