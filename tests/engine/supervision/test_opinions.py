"""Second opinions, and the one Run that they can earn a Job, on a made-up clock."""

from datetime import time

import pytest

from owl_desktop.control.accounts import AccountOptions, EditAccount, ListAccounts, RemoveAccount
from owl_desktop.control.app import GetReport, GetStatus, StartShift
from owl_desktop.control.automation import AddRule
from owl_desktop.control.forecast import GetForecast
from owl_desktop.control.jobs import (
    AcceptJob,
    DropJob,
    EditJob,
    JobOptions,
    ListJobs,
    RestoreJob,
    RetryJob,
    StartJob,
    StopJob,
)
from owl_desktop.control.projects import EditProject, ProjectOptions
from owl_desktop.control.review import AddComment, DismissFinding, ReviewJob, SendFinding
from owl_desktop.core.accounts import Probe, Reading, Window
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import JobState
from owl_desktop.core.limits import MAX_REVIEW_INTERRUPTIONS
from owl_desktop.core.runs import Cause
from owl_desktop.runs.workshop import FileContents
from tests.support.night import DAY, HOUR, MINUTE
from tests.support.scripted_work import Attempt

RUN = Attempt(10 * MINUTE)
CONTENT, OBJECTS = Attempt(5 * MINUTE), Attempt(5 * MINUTE, finds=("serious", "minor"))


@pytest.fixture(autouse=True)
def reviewer(night):
    night.add_account("critic")
    night.send(EditProject("api", ProjectOptions(reviewer="critic", review_model="large")))
    night.workshop.attempt_for = lambda order: RUN
    night.workshop.review_for = lambda order: OBJECTS


def reviews_go(night, *attempts):
    """The last repeats."""
    left = list(attempts)
    night.workshop.review_for = lambda order: left.pop(0) if left[1:] else left[0]


def slept_on(night, *attempts, seconds=8 * HOUR, **options):
    job = night.add("api", *attempts, **options)
    night.be_away()
    night.advance(seconds)
    return night.job(job)


def objects(job):
    return "reviewer_objects" in [each.code for each in job.evidence]


def at_percent(night, percent):
    return Reading(Window.FIVE_HOUR, percent, night.clock.now() + 3 * HOUR, night.clock.now())


def test_a_serious_finding_is_mended_and_read_again(night):
    reviews_go(night, OBJECTS, CONTENT)
    job = slept_on(night)

    assert (job.state, job.ttl, objects(job)) == ("review", 8, False)
    assert (job.opinion.status, job.opinion.findings, job.opinion.mend) == ("given", (), "passed")
    assert [(each.kind, each.account) for each in job.inspections] == [("review", "critic")] * 2
    assert [(each.id, each.severity) for each in job.opinion.sent_back_for] == [(1, "serious")]
    assert night.workshop.reviews[0].execution.model == "large"


def test_a_reading_that_was_stopped_says_when_it_starts_again(night):
    slept_on(night, seconds=11 * MINUTE)
    assert "You stopped it, so it starts again" in night.send(StopJob(1)).opinion.summary

    night.advance(11 * MINUTE)
    assert len(night.workshop.reviews) == 2


def test_a_reading_that_only_the_user_asked_for_does_not_start_again_by_itself(night):
    reviews_go(night, Attempt(MINUTE, cause=Cause.AGENT_ERROR), CONTENT)
    slept_on(night)
    night.send(ReviewJob(1))
    night.advance(MINUTE)

    night.send(StopJob(1))
    night.advance(DAY)

    assert (night.job(1).opinion.status, len(night.workshop.reviews)) == ("none", 2)


def test_what_still_stands_is_a_caution_and_there_is_no_third_round(night):
    job = slept_on(night, seconds=3 * DAY)

    assert (job.state, len(job.runs), len(job.inspections)) == ("review", 2, 2)
    assert objects(job)
    assert [each.id for each in job.opinion.findings] == [3, 4]

    night.send(RetryJob(job.id))
    night.advance(DAY)
    assert (len(night.workshop.runs), len(night.workshop.reviews)) == (3, 3)


@pytest.mark.parametrize("cause", [Cause.AGENT_ERROR, Cause.STALL])
def test_no_opinion_withdraws_no_objection(night, cause):
    reviews_go(night, OBJECTS, Attempt(MINUTE, cause))
    job = slept_on(night)

    assert (job.opinion.status, objects(job), len(job.inspections)) == ("none", True, 2)


def test_asking_again_until_it_approves_does_not_lift_the_caution(night):
    reviews_go(night, OBJECTS, CONTENT)
    job = slept_on(night, ttl=1)
    night.send(ReviewJob(job.id))
    night.advance(HOUR)

    assert objects(night.job(job.id))
    assert not objects(night.send(DismissFinding(job.id, 1)))
    assert "has 1 dismissed finding" in night.job(job.id).opinion.summary
    assert objects(night.send(DismissFinding(job.id, 1, dismissed=False)))


@pytest.mark.parametrize(
    "cause", [Cause.NO_CHANGES, Cause.CHECK_FAILED, Cause.ASKED, Cause.BASE_FAILS, Cause.CEILING]
)
def test_unless_the_mending_passes_the_job_is_back_as_it_was(night, cause):
    night.send(AddRule(project="api", when=JobState.BLOCKED, prompt="Rescue"))
    before = slept_on(night, RUN, Attempt(MINUTE, cause), seconds=14 * MINUTE, retries=0)
    night.advance(8 * HOUR)
    (job,) = (night.job(each.id) for each in night.send(ListJobs()))

    assert (job.state, job.ttl, job.failures, job.opinion.mend) == ("review", 8, 0, "undone")
    assert (job.changes, job.checks) == (before.changes, before.checks)
    assert set(before.evidence) < set(job.evidence)
    assert objects(job)
    assert [run.undone for run in job.runs] == [False, True]
    assert len(job.inspections) == 1


@pytest.mark.parametrize("options", [{"ttl": 1}, {"manual": True}])
def test_a_job_with_no_ttl_or_a_manual_one_is_not_sent_back(night, options):
    night.send(StartJob(job := night.add("api", **options)))
    night.be_away()
    night.advance(8 * HOUR)

    assert (night.job(job).state, objects(night.job(job)), night.started) == ("review", True, [job])


def test_a_job_that_a_started_one_builds_on_is_not_sent_back(night):
    parent, child = night.add("api"), night.add("api", after=1, review=False)
    for job in (parent, child):
        night.send(StartJob(job))
        night.advance(10 * MINUTE)
    night.be_away()
    night.advance(8 * HOUR)

    assert (night.started, objects(night.job(parent))) == ([parent, child], True)
    assert night.job(child).opinion is None


def test_a_job_that_the_user_has_begun_to_comment_on_is_not_sent_back(night):
    night.workshop.read_file = lambda work, wanted: FileContents("run1", wanted.path, b"a\n")
    job = slept_on(night, seconds=11 * MINUTE)
    night.send(AddComment(id=job.id, path="job.py", first=1, text="Why?"))
    night.advance(8 * HOUR)

    assert (night.started, objects(night.job(job.id))) == ([job.id], True)


def test_a_rule_fires_once_and_its_job_builds_on_the_mended_work(night):
    night.send(AddRule(project="api", when=JobState.REVIEW, prompt="Document it"))
    reviews_go(night, OBJECTS, CONTENT)
    slept_on(night, seconds=16 * MINUTE)
    night.set(max_parallel=3)
    night.send(EditProject("api", ProjectOptions(max_parallel=3)))
    night.send(EditAccount("work", AccountOptions(max_parallel=3)))

    assert night.job(2).reason.code == "waits_for_job"
    night.advance(8 * HOUR)
    assert night.started == [1, 1, 2]


@pytest.mark.parametrize("by_hand", [False, True])
def test_it_can_be_accepted_while_it_is_read(night, by_hand):
    job = slept_on(night, seconds=11 * MINUTE)
    if by_hand:
        night.send(ReviewJob(job.id))
    assert "second opinion on #1" in night.send(GetStatus()).headline
    night.send(AcceptJob(job.id))
    night.advance(HOUR)

    assert (night.job(job.id).state, night.workshop.open_work) == ("done", [])
    assert len(night.workshop.reviews) == 1


def test_a_reviewer_that_is_turned_off_as_it_reads_sends_nothing_back(night):
    slept_on(night, seconds=11 * MINUTE)
    night.send(EditProject("api", ProjectOptions(reviewer=None)))
    night.advance(8 * HOUR)

    assert (night.job(1).state, night.started) == ("review", [1])


@pytest.mark.parametrize(
    "command",
    [
        StopJob(1),
        DismissFinding(1, 1),
        SendFinding(1, 1),
        EditJob(id=1, options=JobOptions(review=False)),
        EditProject("api", ProjectOptions(reviewer=None)),
    ],
    ids=lambda command: type(command).__name__,
)
def test_a_job_that_waits_to_be_mended_can_be_taken_back(night, command):
    night.workshop.read_file = lambda work, wanted: FileContents("run1", wanted.path, b"a\n")
    night.send(StartJob(night.add("api")))
    night.advance(10 * MINUTE)
    night.send(ReviewJob(1))
    night.advance(5 * MINUTE)
    assert (night.job(1).state, night.job(1).position) == ("pending", 1)

    night.send(command)
    night.be_away()
    night.advance(8 * HOUR)
    assert (night.job(1).state, night.job(1).ttl, night.started) == ("review", 9, [1])


def test_a_job_that_waits_all_night_to_be_mended_is_in_the_report(night):
    slept_on(night, seconds=MINUTE)
    night.workshop.runs[0].report(at_percent(night, 78))
    night.advance(HOUR)

    report = night.send(GetReport())
    assert report.headline == "1 sent back by a reviewer"
    assert [(each.id, each.reason.code) for each in report.sent_back] == [(1, "ceiling")]
    for command in (AcceptJob(1), RetryJob(1)):
        with pytest.raises(OwlError, match="queued to mend") as refusal:
            night.send(command)
        assert refusal.value.remedy.command == ("owl", "stop", "1")


def test_one_that_is_dropped_while_it_is_mended_is_restored_to_review(night):
    job = slept_on(night, seconds=16 * MINUTE)
    night.send(DropJob(job.id))

    restored = night.send(RestoreJob(job.id))
    assert (restored.state, restored.changes) == ("review", job.changes)


def test_a_crash_in_the_mending_returns_it_to_review(night):
    job = slept_on(night, seconds=16 * MINUTE)
    night.crash()
    night.open()

    assert (night.job(1).state, night.job(1).changes) == ("review", job.changes)


def test_it_freezes_and_after_the_grace_is_tried_again(night):
    job = slept_on(night, seconds=11 * MINUTE)
    night.come_back()
    assert night.workshop.reviews[0].frozen
    assert "review of #1 is frozen" in night.send(GetStatus()).headline

    night.advance(8 * HOUR)
    assert (night.job(1).ttl, night.job(1).opinion.status) == (job.ttl, "waiting")
    night.be_away()
    assert len(night.workshop.reviews) == 2


def test_it_stops_at_its_own_accounts_ceiling_and_waits_for_the_reset(night):
    slept_on(night, seconds=11 * MINUTE)
    other = night.add("api", review=False)
    night.workshop.reviews[0].report(at_percent(night, 85), usd=0.5)
    night.advance(2 * HOUR)

    job = night.job(1)
    assert [(each.cause, each.usd) for each in job.inspections] == [("ceiling", 0.5)]
    assert (job.state, job.ttl, night.job(other).state) == ("review", 9, "review")
    assert "critic is at 85%" in job.opinion.summary
    with pytest.raises(OwlError, match=r"Cannot review #1 now\. critic is at 85%"):
        night.send(ReviewJob(1))
    night.advance(HOUR)
    assert len(night.workshop.reviews) == 2


def test_a_usage_limit_holds_the_reviewers_account_and_it_gives_up_in_the_end(night):
    night.workshop.review_for = lambda order: Attempt(
        MINUTE, Cause.USAGE_LIMIT, resets_at=night.clock.now() + HOUR
    )
    slept_on(night, seconds=30 * MINUTE)
    holds = {each.name: each.reason and each.reason.code for each in night.send(ListAccounts())}
    assert (holds, len(night.workshop.reviews)) == ({"work": None, "critic": "account_held"}, 1)

    night.advance(DAY)
    job = night.job(1)
    assert (job.opinion.status, job.ttl, objects(job)) == ("none", 9, False)
    assert len(job.inspections) == MAX_REVIEW_INTERRUPTIONS


@pytest.mark.parametrize(("percent", "reviews"), [(10, 1), (79, 0)])
def test_the_reviewers_account_is_probed_first(night, percent, reviews):
    night.add_account("claude", "claude")
    night.send(EditProject("api", ProjectOptions(reviewer="claude")))
    night.workshop.probe_for = lambda account: Probe(readings=(at_percent(night, percent),))
    slept_on(night, seconds=11 * MINUTE)

    assert (night.workshop.probed, len(night.workshop.reviews)) == (["claude"], reviews)


def test_it_counts_against_its_accounts_cap_and_gives_way_to_the_user(night):
    night.set(max_parallel=3)
    night.add_project("web", "critic")
    slept_on(night, seconds=11 * MINUTE)
    other = night.add("web")
    assert night.job(other).reason.code == "account_cap"

    night.send(StartJob(other))
    assert [each.execution.job_id for each in night.workshop.open_work] == [other]


def test_a_shift_for_the_jobs_account_does_not_spend_the_reviewers(night):
    night.add("api")
    night.send(StartShift(account="work"))
    night.advance(30 * MINUTE)
    assert night.workshop.reviews == []

    night.send(StartShift(seconds=DAY, until_empty=True))
    night.advance(HOUR)
    assert (night.started, len(night.workshop.reviews)) == ([1, 1], 2)
    assert night.send(GetStatus()).shifts == ()


def test_without_a_reviewer_nothing_is_read_and_its_account_can_go(night):
    with pytest.raises(OwlError, match="critic is an Account of api"):
        night.send(RemoveAccount("critic"))
    night.send(EditProject("api", ProjectOptions(reviewer=None)))
    night.send(RemoveAccount("critic"))

    assert (slept_on(night).opinion, night.workshop.reviews) == (None, [])
    with pytest.raises(OwlError, match="api has no reviewer"):
        night.send(ReviewJob(1))


def test_the_report_and_the_forecast_show_what_reviewing_costs(night):
    reviews_go(night, OBJECTS, CONTENT)
    night.add("api")
    night.be_away()
    for minutes in (11, 15):
        night.advance(minutes * MINUTE)
        night.workshop.reviews[-1].report(at_percent(night, 0), usd=0.25)
        night.workshop.reviews[-1].report(at_percent(night, 4))
    night.advance(6 * HOUR)

    report = night.send(GetReport(DAY))
    assert [(e.account, e.runs, e.usd) for e in report.accounts] == [
        ("work", 2, 0),
        ("critic", 0, 0.5),
    ]
    assert [(e.work, e.worked_seconds, e.five_hour_percent) for e in report.reviewing] == [
        ("1 mending Run", 10 * MINUTE, 0),
        ("2 second opinions", 10 * MINUTE, 8),
    ]

    night.come_back()
    for review in (True, True, True, False):
        night.add("api", review=review)
    forecast = night.send(GetForecast(leave_now=True, back=time(12)))
    (cost,) = forecast.reviews
    assert forecast.estimates[0].seconds == 20 * MINUTE  # with its mending
    assert (cost.reviews, cost.seconds, cost.five_hour_percent, cost.usd) == pytest.approx(
        (3, 15 * MINUTE, 12, 0.75)
    )

    night.send(EditAccount("critic", AccountOptions(five_hour_ceiling=10)))
    (cost,) = night.send(GetForecast(leave_now=True, back=time(9))).reviews
    assert (cost.reviews, cost.unread) == (2, 1)
    assert "critic will not get to read 1 Job" in cost.text
