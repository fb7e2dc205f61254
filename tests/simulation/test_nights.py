from collections import Counter

import pytest
from msgspec.structs import replace

from owl_desktop.core import lifecycle, plan
from owl_desktop.core.inspections.records import is_review
from owl_desktop.core.opinions import mending
from owl_desktop.core.runs import Cause
from owl_desktop.core.slots import Slots
from owl_desktop.engine import scheduler
from tests.simulation.nights import empty_database, simulate

SEEDS = range(40)


@pytest.fixture
def nights(tmp_path):
    empty = empty_database(tmp_path)
    return lambda: sum((simulate(seed, empty) for seed in SEEDS), Counter())


def test_nights_full_of_faults_keep_every_promise(nights):
    happened = nights()
    assert all(happened[each] for each in ("Runs", "Inspections", "reviews", "mending Runs"))
    assert all(happened[each] for each in ("death", "full disk", "lost signal"))


def test_a_seed_gives_the_same_night_every_time(tmp_path):
    empty = empty_database(tmp_path)
    assert simulate(7, empty) == simulate(7, empty) != simulate(8, empty)


def test_it_fails_if_an_interruption_is_free(nights, monkeypatch):
    after_run = lifecycle.after_run

    def generous(job, ending, now):
        refund = ending.cause is Cause.USER_RETURNED
        return after_run(replace(job, ttl=job.ttl + refund), ending, now)

    monkeypatch.setattr(lifecycle, "after_run", generous)
    with pytest.raises(AssertionError, match=r"seed \d+ failed: the TTL does not add up"):
        nights()


def test_it_fails_if_only_the_global_cap_binds(nights, monkeypatch):
    binding_cap = Slots.binding_cap
    monkeypatch.setattr(
        Slots, "binding_cap", lambda slots, job: slots.all_taken and binding_cap(slots, job)
    )
    with pytest.raises(AssertionError, match=r"seed \d+ failed: a \w+'s cap was passed"):
        nights()


def test_it_fails_if_nothing_is_recovered(nights, monkeypatch):
    async def recover(ctx, runs):
        pass

    monkeypatch.setattr(scheduler, "recover", recover)
    with pytest.raises(AssertionError, match=r"seed \d+ failed: the queue did not drain"):
        nights()


def test_it_fails_if_a_job_goes_back_for_every_objection(nights, monkeypatch):
    goes_back = mending.goes_back
    monkeypatch.setattr(
        mending, "goes_back", lambda job, *a, **k: goes_back(replace(job, mend=None), *a, **k)
    )
    with pytest.raises(AssertionError, match=r"seed \d+ failed: a Job was sent back twice"):
        nights()


def test_it_fails_if_a_reviewer_works_past_its_ceiling(nights, monkeypatch):
    oversee = plan._oversee

    def lenient(result, work):
        oversee(result, replace(work, account_id=None) if is_review(work) else work)

    monkeypatch.setattr(plan, "_oversee", lenient)
    with pytest.raises(AssertionError, match=r"seed \d+ failed: a ceiling was passed"):
        nights()
