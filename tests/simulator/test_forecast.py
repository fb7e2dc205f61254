from datetime import time

import pytest

from owl_desktop.control.forecast import GetForecast
from owl_desktop.core.accounts import FaultKind, Hold, SignIn, Tool
from owl_desktop.core.automation import Routine, Rule
from owl_desktop.core.jobs import JobState, Origin, Policy
from owl_desktop.core.machine import Machine, Presence
from owl_desktop.core.runs import Cause, Ending, Freeze
from owl_desktop.core.settings import Settings
from owl_desktop.core.world import Mode, Shift
from owl_desktop.simulator.estimates import Estimate, Estimates
from owl_desktop.simulator.forecast import forecast
from owl_desktop.simulator.span import Span, span_for
from tests.support.worlds import (
    HERE,
    HOUR,
    LONG_AWAY,
    MINUTE,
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

EVENING = at("22:00")
NIGHT = Span(at("23:00"), at("08:00"))
AN_HOUR = Estimate(HOUR)


def tonight(*jobs, estimate=AN_HOUR, **fields):
    return forecast(world(*jobs, **{"machine": HERE, **fields}), EVENING, NIGHT, lambda _: estimate)


def runs(night, lane=0):
    return [f"{r.job.label} {r.starts_at:%H:%M}-{r.ends_at:%H:%M}" for r in night.lanes[lane].runs]


def leftovers(night):
    return [(each.code, each.names) for each in night.unfinished]


def earlier(job_id, minutes, cause=Cause.PASSED, project=1, **fields):
    ending = Ending(cause, worked_seconds=minutes * MINUTE)
    return run(job(job_id, project), ending=ending, **fields)


def test_work_starts_once_the_machine_is_idle_and_the_last_job_is_still_running():
    night = tonight(job(1), job(2), job(3), job(4), estimate=Estimate(3.5 * HOUR))
    assert runs(night) == ["#1 23:10-02:40", "#2 02:40-06:10", "#3 06:10-08:00"]
    assert night.summary == "If you leave at 23:00, about 2 of 4 Jobs finish by 08:00."
    assert [(each.names, each.text) for each in night.unfinished] == [
        ("#3", "Still running when you are back, with about 1 h 40 min to go"),
        ("#4", "No slot comes free in time: Project project1 allows 1 Run at once"),
    ]


def test_an_empty_queue_has_no_lanes():
    night = tonight(job(1, manual=True))
    assert (night.summary, night.lanes) == (
        "Nothing is queued, so there is nothing to forecast.",
        (),
    )


def test_an_account_at_its_ceiling_waits_in_its_own_lane():
    night = tonight(job(1, 1), job(2, 2), statuses={1: status(five_hours(82, "04:00"))})
    assert (runs(night, 0), runs(night, 1)) == (["#1 04:00-05:00"], ["#2 23:10-00:10"])
    assert [wait.label for wait in night.lanes[0].waits] == ["At its ceiling until 04:00"]
    assert night.lanes[1].waits == ()


def test_a_run_that_reaches_the_ceiling_does_the_rest_after_the_reset():
    used = {1: status(five_hours(50, "02:00"))}
    night = tonight(job(1), estimate=Estimate(HOUR, 60), statuses=used)
    assert runs(night) == ["#1 23:10-23:40", "#1 02:00-02:30"]
    assert [each.outcome for each in night.lanes[0].runs] == ["stops at the ceiling", "finishes"]


def test_the_morning_ceiling_leaves_the_user_their_window():
    jobs = [job(id) for id in range(1, 10)]
    night = tonight(*jobs, estimate=Estimate(HOUR, 15), settings=Settings(back_at=time(8)))
    assert runs(night)[-1] == "#7 05:10-06:10"
    assert "morning ceiling 30%" in night.unfinished[0].text
    assert night.lanes[0].waits[-1].label.startswith("At the morning ceiling until")


def test_money_runs_out_and_comes_back_at_midnight():
    night = tonight(
        job(1), job(2), estimate=Estimate(20 * MINUTE, usd=4), accounts=[account(daily_usd=5)]
    )
    assert runs(night) == ["#1 23:10-23:30", "#2 23:30-23:35", "#2 00:00-00:15"]


def test_a_routine_adds_its_job_unless_its_last_is_unfinished():
    due = {"project_id": 1, "cron": "0 2 * * *", "prompt": "Update", "due_at": at("02:00")}
    routines = [Routine(id=1, name="deps", **due), Routine(id=2, name="x", last_job_id=1, **due)]
    night = tonight(job(1, state=JobState.BLOCKED), routines=routines)
    assert runs(night) == ["routine deps 02:00-03:00"]
    assert night.finishing[0].job.full == "Update (routine deps)"


def test_a_rule_adds_a_job_once_for_each_job_that_is_not_its_own():
    rule = Rule(id=4, project_id=1, when=JobState.REVIEW, prompt="Review #{id}")
    fired_before = job(3, parent_id=2, origin=Origin("rule", 4, "4"))
    night = tonight(job(1), job(2), fired_before, rules=[rule])
    assert [each.job.full for each in night.finishing[2:]] == ["#3 Job 3", "Review #1 (rule 4)"]


def test_a_rules_job_is_named_in_words_where_a_branch_or_an_id_is_not_known_yet():
    rule = Rule(id=4, project_id=1, when=JobState.REVIEW, prompt="Review {branch} (#{id})")
    routine = Routine(
        id=1, name="deps", project_id=1, cron="0 2 * * *", prompt="Update", due_at=at("02:00")
    )
    night = tonight(job(1), rules=[rule], routines=[routine])
    titles = [each.job.title for each in night.finishing if each.job.origin == "rule 4"]
    assert titles == ["Review the branch of #1 (#1)", "Review the branch of “Update” (#?)"]


def test_a_frozen_run_ends_with_the_grace_and_the_rest_is_done_tonight():
    frozen = active(1)
    open_run = run(frozen, started_at=at("21:20"), freeze=Freeze(Cause.USER_RETURNED, EVENING))
    assert runs(tonight(frozen, runs=[open_run])) == ["#1 21:20-22:15", "#1 23:10-23:30"]


def test_a_shift_gets_work_done_before_the_user_leaves():
    night = tonight(job(1), job(2), mode=Mode(shifts=(Shift(None, at("22:30")),)))
    assert runs(night) == ["#1 22:00-23:00", "#2 23:10-00:10"]


def test_a_plan_is_written_in_a_short_run_of_its_own():
    assert runs(tonight(job(1, needs_plan=True))) == ["#1 23:10-23:25", "#1 23:25-00:25"]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"mode": Mode(paused=True)}, "paused"),
        ({"machine": Machine()}, "idle_unknown"),
        ({"free_bytes": 0}, "low_disk"),
        ({"statuses": {1: status(tool=Tool(problem="Not found"))}}, "agent_missing"),
        (
            {
                "statuses": {
                    1: status(tool=Tool(can_probe=True), hold=Hold(FaultKind.SIGN_IN, "", 0))
                }
            },
            "sign_in",
        ),
    ],
)
def test_what_only_the_user_can_lift_lasts_all_night(fields, code):
    night = tonight(job(1), job(2), **fields)
    (wait,) = night.lanes[0].waits
    assert (wait.code, wait.starts_at, wait.ends_at) == (code, night.leave_at, night.back_at)
    assert leftovers(night) == [(code, "#1, #2")]


def test_the_review_limit_stops_a_project_in_the_night():
    night = tonight(*[job(id) for id in range(1, 11)], settings=Settings(review_limit=2))
    assert leftovers(night) == [("review_limit", "#3, #4, #5, #6 and 4 more")]


def test_each_job_that_will_not_finish_has_its_own_reason():
    night = tonight(
        job(1, ttl=1, policy=Policy(timeout=MINUTE)),
        job(2, policy=Policy(timeout=MINUTE, retries=0)),
        job(3, **after(2)),
        job(4, ready_at=at("09:00")),
    )
    assert [code for code, _ in leftovers(night)] == [
        "exhausted",
        "blocked",
        "waits_for_job",
        "backoff",
    ]


def test_what_the_user_must_do_before_leaving_is_assumed_and_said():
    night = tonight(job(1), serving=False, machine=Machine(presence=Presence.HERE, on_power=False))
    assert len(night.finishing) == 1
    assert [each.split(": ")[1] for each in night.assumptions] == [
        "open it before you leave.",
        "plug it in before you leave.",
    ]


def test_a_forecast_leaves_its_world_as_it_was():
    def made():
        return world(job(1), active(2, 2), job(3, state=JobState.REVIEW))

    played = made()
    forecast(played, EVENING, NIGHT, lambda _: Estimate(HOUR, 10, 1, 2))
    assert played == made()


def test_an_estimate_is_the_median_of_what_the_projects_jobs_took_in_all():
    history = [
        earlier(1, 10, five_hour_percent=5),
        earlier(2, 5, Cause.PLANNED, id=20),
        earlier(2, 15, Cause.CHECK_FAILED, id=21, five_hour_percent=10),
        earlier(2, 5, id=22),
        earlier(3, 90, id=30, five_hour_percent=45),
        earlier(4, 500, Cause.TIMEOUT, id=40),
        earlier(5, 500, project=2, id=50),
    ]
    estimate = Estimates(world(job(9)), history)(job(9))
    assert estimate == Estimate(20 * MINUTE, five_hour_percent=10, earlier_jobs=3)


def test_the_forecast_says_which_estimates_are_defaults():
    state = world(
        *(job(id, id) for id in (1, 2, 3)),
        accounts=[account(3, sign_in=SignIn.API_KEY, daily_usd=5)],
        projects=[project(1, name="api")],
        statuses=dict.fromkeys((2, 3), status(tool=Tool(can_probe=True))),
    )
    night = forecast(state, EVENING, NIGHT, Estimates(state, [earlier(9, 45)]))
    assert night.basis == "Estimated from earlier Runs, and 30 min a Job for 2 Projects."
    assert [each.text for each in night.estimates] == [
        "45 min a Job (from 1 earlier Job)",
        "30 min, 10% of five hours, 1% of the week a Job (the default)",
        "30 min, $2.00 a Job (the default)",
    ]


@pytest.mark.parametrize(
    ("now", "query", "machine", "expected"),
    [
        (at("15:00"), GetForecast(), HERE, NIGHT),
        (at("01:00"), GetForecast(), HERE, (at("01:00"), at("08:00"))),
        (at("07:30"), GetForecast(), HERE, (at("23:00", 1), at("08:00", 1))),
        (at("21:00"), GetForecast(), LONG_AWAY, (at("21:00"), at("08:00"))),
        (at("15:00"), GetForecast(leave_now=True), HERE, (at("15:00"), at("08:00"))),
        (at("15:00"), GetForecast(leave=time(18), back=time(20)), HERE, (at("18:00"), at("20:00"))),
        (at("15:00"), GetForecast(leave=time(1)), HERE, (at("01:00"), at("08:00"))),
        (at("23:30"), GetForecast(leave=time(23)), HERE, (at("23:30"), at("08:00"))),
    ],
)
def test_which_night_is_meant(now, query, machine, expected):
    assert span_for(query, world(machine=machine), now) == expected


def test_the_night_ends_at_back_at():
    state = world(machine=HERE, settings=Settings(back_at=time(6, 30)))
    assert span_for(GetForecast(), state, EVENING).back_at == at("06:30")
