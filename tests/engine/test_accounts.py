import pytest

from owl_desktop.control.accounts import (
    AccountOptions,
    EditAccount,
    ListAccounts,
    ProbeAccount,
    RemoveAccount,
)
from owl_desktop.control.app import StartShift
from owl_desktop.control.jobs import DropJob, RestoreJob
from owl_desktop.control.projects import RemoveProject
from owl_desktop.core.accounts import Fault, FaultKind, Probe, Reading, SignIn, Window
from owl_desktop.core.errors import OwlError
from owl_desktop.core.runs import Cause, Phase
from owl_desktop.runs.orders import PhaseBegan
from tests.support.night import DAY, HOUR, MINUTE, at
from tests.support.scripted_work import Attempt

pytestmark = pytest.mark.usefixtures("claude")

FOUR = at("2027-01-05 04:00")


def five_hours(night, percent, resets_at=FOUR):
    return Reading(Window.FIVE_HOUR, percent, resets_at, night.clock.now())


def probes_find(night, percent, resets_at=FOUR):
    night.workshop.probe_for = lambda _: Probe(
        readings=(five_hours(night, percent, resets_at),) if night.clock.now() < resets_at else ()
    )


def first_start(night, job_id):
    return f"{night.job(job_id).runs[0].started_at:%H:%M}"


def test_a_job_at_its_ceiling_is_passed_over_keeps_its_place_and_starts_at_the_reset(night):
    probes_find(night, 82)
    older, younger = night.add("app"), night.add("api")
    night.be_away()
    night.advance_to("2027-01-05 03:59")
    job = night.job(older)
    assert night.job(younger).state == "review"
    assert (job.position, job.ttl, job.reason.code) == (1, 10, "ceiling")
    assert job.reason.until.timestamp() == FOUR
    assert all(figure in job.reason.text for figure in ("82%", "80%", "04:00"))
    night.advance(HOUR)
    assert first_start(night, older) == "04:00"


@pytest.mark.parametrize(("percent", "state"), [(76.9, "active"), (77, "pending")])
def test_nothing_starts_within_three_points_of_a_ceiling(night, percent, state):
    probes_find(night, percent)
    night.be_away()
    assert night.job(night.add("app")).state == state


@pytest.mark.parametrize(("phase", "causes"), [(Phase.AGENT, ["ceiling"]), (Phase.CHECKS, [None])])
def test_reaching_the_ceiling_interrupts_an_agent_but_not_checks(night, phase, causes):
    night.be_away()
    job_id = night.add("app")
    (run,) = night.workshop.runs
    run.report(five_hours(night, 79))
    night.settle()
    assert not run.over
    run.reporter.tell(PhaseBegan(phase))
    run.report(five_hours(night, 80))
    night.settle()
    assert [each.cause for each in night.job(job_id).runs] == causes


def test_a_window_that_is_open_in_the_morning_has_the_lower_ceiling_except_in_a_shift(night):
    night.set(back_at="03:00")
    probes_find(night, 40)
    night.be_away()
    job_id = night.add("app")
    assert "morning ceiling 30%" in night.job(job_id).reason.text
    night.send(StartShift())
    assert night.started == [job_id]


def test_a_ceiling_in_money_interrupts_and_lifts_at_midnight(night):
    night.add_account("key", "claude", sign_in=SignIn.API_KEY, secret="dummy", daily_usd=5)
    night.add_project("paid", "key")
    night.be_away()
    job_id = night.add("paid")
    night.workshop.runs[0].report(usd=5.25)
    night.settle()
    assert "$5.25 of its $5.00" in night.job(job_id).reason.text
    night.advance(2 * HOUR)
    assert f"{night.job(job_id).runs[1].started_at:%H:%M}" == "00:00"


def test_a_probe_comes_only_before_a_start_and_only_for_a_stale_reading(night):
    probes_find(night, 10)
    for minutes in (10, 10, 10):
        night.add("app", Attempt(minutes * MINUTE))
    night.add("api")
    night.advance(HOUR)
    assert night.workshop.probed == []
    night.be_away()
    night.advance(HOUR)
    assert (night.workshop.probed, len(night.started)) == (["claude", "claude"], 4)


def test_a_clock_that_is_set_back_costs_one_more_probe(night):
    night.be_away()
    night.add("app", Attempt(MINUTE, readings=(five_hours(night, 10),)))
    night.advance(MINUTE)
    night.clock.jump(-HOUR)
    night.settle()
    assert night.job(night.add("app")).state == "active"
    assert night.workshop.probed == ["claude", "claude"]


def test_a_probe_without_figures_shows_unknown_and_lets_the_run_start(night):
    night.be_away()
    assert night.job(night.add("app")).state == "active"
    assert [window.percent for window in night.send(ListAccounts())[1].windows] == [None, None]


@pytest.mark.parametrize(
    ("cause", "kind", "names_its_reset", "code"),
    [
        (Cause.SIGN_IN, FaultKind.SIGN_IN, False, "sign_in"),
        (Cause.OUTAGE, FaultKind.OUTAGE, False, "account_held"),
        (Cause.USAGE_LIMIT, FaultKind.USAGE_LIMIT, True, "account_held"),
        (Cause.USAGE_LIMIT, FaultKind.USAGE_LIMIT, False, "account_held"),
    ],
)
def test_a_fault_that_lasts_eight_hours_costs_one_ttl_in_all(
    night, cause, kind, names_its_reset, code
):
    workshop, clock = night.workshop, night.clock
    ids = [night.add("app") for _ in range(10)]
    over_at = clock.now() + 8 * HOUR
    resets_at = over_at if names_its_reset else None

    def probe(_):
        is_faulty = workshop.runs and clock.now() < over_at  # it begins with the first Run
        return Probe(fault=Fault(kind, "Refused", resets_at) if is_faulty else None)

    workshop.probe_for = probe
    workshop.attempt_for = lambda _: (
        Attempt(5, cause, resets_at=resets_at) if clock.now() < over_at else Attempt()
    )
    night.be_away()
    night.advance(8 * HOUR - 1)
    assert sum(night.job(each).ttl for each in ids) == 99
    assert {night.job(each).reason.code for each in ids} == {code}
    assert len(workshop.probed) < 25
    assert len(night.notices) == (kind is FaultKind.SIGN_IN)
    night.advance(DAY)
    assert {night.job(each).state for each in ids} == {"review"}


def test_a_probe_after_a_new_login_lifts_the_hold_at_once(night):
    night.be_away()
    job_id = night.add("app", Attempt(1, Cause.SIGN_IN))
    night.advance(2)
    assert night.send(ProbeAccount("claude")).reason is None
    assert night.job(job_id).state == "active"


def test_a_missing_tool_is_found_before_any_run_and_told_once(night):
    job_id = night.add("app")
    night.workshop.missing_tools.add("claude")
    night.be_away()
    night.advance(DAY)
    assert (night.started, night.job(job_id).reason.code) == ([], "agent_missing")
    assert [notice.title for notice in night.notices] == ["claude cannot work"]
    night.workshop.missing_tools.clear()
    night.advance(HOUR)
    assert night.started == [job_id]


@pytest.mark.parametrize(
    ("name", "driver", "options", "message"),
    [
        ("new", "claude", {"five_hour_ceiling": 101}, "from 0 to 100"),
        ("new", "clade", {}, "claude"),
        ("WORK", "command", {}, "exists already"),
        ("new", "claude", {"sign_in": SignIn.API_KEY, "secret": "dummy"}, "ceiling in money"),
        ("new", "claude", {"sign_in": SignIn.TOKEN}, "Give the token"),
    ],
)
def test_a_bad_account_is_refused(night, name, driver, options, message):
    before = night.send(ListAccounts())
    with pytest.raises(OwlError, match=message):
        night.add_account(name, driver, **options)
    assert night.send(ListAccounts()) == before


def test_the_existing_login_of_a_driver_serves_one_account(night):
    night.send(EditAccount("claude", AccountOptions(sign_in=SignIn.EXISTING)))
    with pytest.raises(OwlError, match="existing claude login already"):
        night.add_account("second", "claude", sign_in=SignIn.EXISTING)


def test_an_account_or_project_goes_only_once_its_jobs_are_finished_and_can_come_back(night):
    job_id = night.add("api")
    for removal in (RemoveProject("api"), RemoveAccount("work")):
        with pytest.raises(OwlError, match=f"1 unfinished Job \\(#{job_id}\\)"):
            night.send(removal)
    night.send(DropJob(job_id))
    night.send(RemoveProject("api"))
    night.send(RemoveAccount("work"))
    assert night.job(job_id).project == "api"
    with pytest.raises(OwlError, match="was removed"):
        night.send(RestoreJob(job_id))
    night.add_account("work")
    night.add_project("api", "work")
    assert night.send(RestoreJob(job_id)).state == "pending"


def test_a_flag_that_the_probe_missed_costs_one_attempt_until_the_account_is_checked(night):
    first = night.add("app", Attempt(cause=Cause.INCOMPATIBLE))
    second = night.add("app")
    night.be_away()
    night.advance(DAY)
    assert [(night.job(each).ttl, night.job(each).reason.code) for each in (first, second)] == [
        (9, "incompatible"),
        (10, "incompatible"),
    ]
    assert len(night.workshop.probed) == 1

    assert night.send(ProbeAccount(night.workshop.probed[0])).reason is None
    assert night.job(first).state == "active"
