"""One Job with everything against it. Each obstacle that is taken away shows the next."""

import pytest

from owl_desktop.core.accounts import Billing, FaultKind, Hold, ModelHold, Tool
from owl_desktop.core.conversations.records import Talk
from owl_desktop.core.daily import Hours
from owl_desktop.core.gates import Gates
from owl_desktop.core.jobs import JobState
from owl_desktop.core.machine import Machine, Presence
from owl_desktop.core.plan import plan
from owl_desktop.core.projects import ProjectStatus, Sandbox
from owl_desktop.core.reasons import ReasonCode
from owl_desktop.core.runs import Cause, Freeze
from owl_desktop.core.settings import Settings
from owl_desktop.core.world import Mode, Shift
from tests.support.worlds import (
    HERE,
    HOUR,
    NOW,
    account,
    active,
    after,
    at,
    five_hours,
    job,
    project,
    run,
    status,
    world,
)

# In the order of precedence: what each reason says, and when it lifts by itself.
REASONS = {
    "talking": (
        "You have its conversation open in a terminal; it can start once you close that",
        None,
    ),
    "manual": ("In the Backlog: it starts only when you start it", None),
    "waits_for_job": ("Starts after #2 reaches review; that Job is blocked", None),
    "backoff": ("The check failed; retry 1 of 2 at 23:04", "23:04"),
    "model_limit": ("work has hit its usage limit for opus; resets 02:00", "02:00"),
    "project_missing": ("/code/api is gone", None),
    "project_held": (
        "The setup of api failed for two Jobs in a row (npm ci); edit the Project or try it again",
        None,
    ),
    "agent_missing": ("claude was not found", None),
    "incompatible": (
        "work runs claude 1.0.3, which does not start with Owl's options (unknown option); "
        "update the tool or Owl, then check the Account",
        None,
    ),
    "sign_in": ("work needs you to sign in again (401)", None),
    "needs_ceiling": ("work pays by use, so it needs a daily ceiling in money", None),
    "ceiling": ("work is at 82% of five hours; ceiling 80%, resets 04:00", "04:00"),
    "account_held": ("work has hit its usage limit; resets 03:00", "03:00"),
    "review_limit": (
        "api has 1 Job in review, and the review limit is 1; accept or drop some",
        None,
    ),
    "low_disk": (
        "The disk has 1.5GB free, and Owl needs 2GB; make room, or accept or drop some Jobs",
        None,
    ),
    "paused": ("Owl is paused until you resume it", None),
    "app_stopped": ("The app is not running", None),
    "outside_hours": ("Owl's hours are 01:00-06:00; it starts at 01:00, or with a Shift", "01:00"),
    "idle_unknown": (
        "Owl cannot tell whether you are away (No display); a Shift works regardless",
        None,
    ),
    "machine_in_use": ("Starts when the machine has been idle for 10 min", None),
    "on_battery": ("On battery; plug in, or let Owl work on battery", None),
    "project_cap": ("Waits for #4: Project api allows 1 Run at once", None),
    "account_cap": ("Waits for #4: Account work allows 1 Run at once", None),
    "global_cap": ("Waits for #4: Owl allows 1 Run at once", None),
}
ORDER = list(REASONS)
GATES = ORDER[: ORDER.index("project_cap")]
A_SHIFT_LIFTS = {"outside_hours", "idle_unknown", "machine_in_use"}
START_LIFTS = A_SHIFT_LIFTS | {
    "manual",
    "backoff",
    "model_limit",
    "review_limit",
    "on_battery",
    "app_stopped",
}


def world_with(*obstacles, shifts=()):
    """Job 1 is the one that waits."""

    def given(code, value, otherwise=None):
        return value if code in obstacles else otherwise

    waiting = job(
        1,
        manual="manual" in obstacles,
        **given("waits_for_job", after(2), {}),
        **given("backoff", {"ready_at": at("23:04"), "failures": 1}, {}),
        detail="The check failed.\nIts output",
    )
    limit = given("account_held", Hold(FaultKind.USAGE_LIMIT, "", at("03:00")))
    hold = given("sign_in", Hold(FaultKind.SIGN_IN, "401", at("23:05")), limit)
    rejected = Hold(FaultKind.INCOMPATIBLE, "unknown option", at("23:05"))
    here = given("machine_in_use", Presence.HERE, Presence.AWAY)
    return world(
        waiting,
        job(2, state=JobState.BLOCKED),
        job(3, state=JobState.REVIEW),
        active(4),
        accounts=[account(name="work", driver="claude", max_parallel=given("account_cap", 1, 2))],
        projects=[project(name="api", max_parallel=given("project_cap", 1, 2))],
        statuses={
            1: status(
                five_hours(given("ceiling", 82, 10)),
                tool=Tool(
                    problem=given("agent_missing", "claude was not found"),
                    can_probe=True,
                    version="1.0.3",
                ),
                hold=given("incompatible", rejected, hold),
                billing=given("needs_ceiling", Billing.BY_USE, Billing.UNKNOWN),
                model_holds=given("model_limit", (ModelHold("opus", None, NOW, at("02:00")),), ()),
            )
        },
        project_statuses={
            1: ProjectStatus(
                problem=given("project_missing", "/code/api is gone"),
                setup_failed_for=given("project_held", (8, 9), (8,)),
                setup_failure="npm ci",
            )
        },
        settings=Settings(
            review_limit=given("review_limit", 1, 2),
            hours=given("outside_hours", Hours.parse("01:00-06:00")),
            max_parallel=given("global_cap", 1, 2),
        ),
        free_bytes=given("low_disk", 1_500_000_000, 2_000_000_000),
        mode=Mode(
            paused="paused" in obstacles, shifts=shifts, talks=given("talking", (Talk(1, ()),), ())
        ),
        serving="app_stopped" not in obstacles,
        machine=Machine(
            presence=given("idle_unknown", Presence.UNKNOWN, here),
            idle_problem="No display.",
            on_power="on_battery" not in obstacles,
        ),
    )


def reason_of(state, job_id=1):
    return plan(state, NOW).reason(state.jobs[job_id])


def test_the_codes_are_declared_in_the_order_of_precedence():
    assert list(ReasonCode) == ORDER


@pytest.mark.parametrize("code", ORDER)
def test_the_first_reason_that_applies_is_given_in_words(code):
    state = world_with(*ORDER[ORDER.index(code) :])
    reason, (text, until) = reason_of(state), REASONS[code]
    assert (reason.code, reason.text, reason.until) == (code, text, until and at(until))


@pytest.mark.parametrize("code", ORDER)
def test_each_obstacle_alone_keeps_the_job_waiting(code):
    assert plan(world_with(code), NOW).starts == []


def test_with_no_obstacle_the_job_starts_and_has_no_reason():
    assert [start.job.id for start in plan(world_with(), NOW).starts] == [1]
    assert reason_of(world_with()) is None


@pytest.mark.parametrize("code", ORDER)
def test_a_shift_lifts_only_hours_and_idleness(code):
    state = world_with(code, shifts=(Shift(None, NOW + HOUR),))
    assert bool(plan(state, NOW).starts) == (code in A_SHIFT_LIFTS)


@pytest.mark.parametrize("code", GATES)
def test_what_refuses_the_users_own_start(code):
    state = world_with(code)
    refusals = [reason.code for reason in Gates(state, NOW).refusals(state.jobs[1])]
    assert refusals == ([] if code in START_LIFTS else [code])


def test_a_broken_sandbox_stops_only_the_projects_that_want_one():
    state = world(
        job(1, 1),
        job(2, 2, account=1),
        projects=[project(2, account=1, sandbox=Sandbox(enabled=False))],
        statuses={1: status(tool=Tool(sandbox_problem="Install bubblewrap"))},
    )
    assert reason_of(state).text == "Install bubblewrap"
    assert reason_of(state, 2) is None


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"machine": Machine(presence=Presence.AWAY, screen_held=True)}, "A call or a video"),
        ({"machine": HERE, "mode": Mode(after_short_break=True)}, "30 min, longer than usual"),
        (
            {"statuses": {1: status(hold=Hold(FaultKind.OUTAGE, "529", at("23:08")))}},
            "account1 is not answering (529); tried again at 23:08",
        ),
        (
            {"statuses": {1: status(five_hours(77))}},
            "is at 77% of five hours; within 3 points of its ceiling 80%",
        ),
        ({"statuses": {1: status(tool=Tool(can_probe=True))}}, "once the usage of account1 has"),
    ],
)
def test_a_reason_is_worded_for_its_case(fields, text):
    assert text in reason_of(world(job(1), **fields)).text


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"freeze": Freeze(Cause.USER_RETURNED, NOW)}, "Waits for #2 (frozen):"),
        ({"ahead_of": 1}, "Waits for #2 (Focus put it ahead of #1):"),
    ],
)
def test_a_cap_says_what_is_special_about_the_run_that_fills_it(fields, text):
    holder = active(2)
    assert text in reason_of(world(job(1), holder, runs=[run(holder, **fields)])).text
