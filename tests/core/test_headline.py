import pytest

from owl_desktop.core.headline import headline
from owl_desktop.core.inspections.records import Inspection, Rehearse
from owl_desktop.core.plan import plan
from owl_desktop.core.runs import Cause, Freeze, Launch
from owl_desktop.core.world import Mode, Shift
from tests.support.worlds import (
    HERE,
    HOUR,
    NOW,
    active,
    five_hours,
    job,
    project,
    run,
    status,
    world,
)

WORKING = active(1)
FROZEN = [run(WORKING, freeze=Freeze(Cause.USER_RETURNED, NOW))]


def rehearsing(*jobs, freeze=None, **fields):
    goal = Rehearse("main", "")
    rehearsal = Inspection(
        id=9,
        goal=goal,
        job_id=None,
        project_id=1,
        launch=Launch.IDLE,
        started_at=NOW,
        freeze=freeze,
    )
    return world(*jobs, projects=[project(1, name="api")], other_work=[rehearsal], **fields)


@pytest.mark.parametrize(
    ("state", "activity", "words"),
    [
        (world(), "waiting", "Nothing is queued"),
        (world(job(1)), "waiting", "1 Job queued. Starting now."),
        (world(job(1), statuses={1: status(five_hours(82))}), "waiting", "resets 04:00"),
        (world(job(1, ready_at=NOW + HOUR), job(2), machine=HERE), "waiting", "idle for 10 min"),
        (world(WORKING), "working", "Working on #1, “Job 1”"),
        (world(WORKING, mode=Mode(shifts=(Shift(None, NOW + HOUR),))), "working", "ends at 00:00"),
        (world(WORKING, runs=FROZEN, machine=HERE), "frozen", "or ends at 23:15"),
        (world(WORKING, runs=FROZEN, mode=Mode(paused=True)), "paused", "frozen until 23:15"),
        (rehearsing(), "working", "Rehearsing the Jobs in review for api."),
        (
            rehearsing(freeze=Freeze(Cause.USER_RETURNED, NOW), machine=HERE),
            "frozen",
            "Owl's rehearsal of api is frozen",
        ),
    ],
)
def test_the_headline_says_what_owl_does_and_why_not_more(state, activity, words):
    said = headline(plan(state, NOW))
    assert said.activity == activity
    assert words in said.text


def test_a_job_says_that_it_waits_for_a_rehearsal():
    assert "Waits for Owl's rehearsal" in plan(rehearsing(job(1)), NOW).reason(job(1)).text
