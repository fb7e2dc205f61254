"""`owl goodnight` on a made-up clock: each reason is named, and its fix lifts it."""

import subprocess

import pytest

from owl_desktop.control.accounts import AccountOptions, EditAccount, ProbeAccount
from owl_desktop.control.app import Pause, Resume, SetSetting, StartShift
from owl_desktop.control.evening import GetEvening, StopEvening
from owl_desktop.control.jobs import AcceptJob, EditJob, JobOptions, RetryJob, StartJob
from owl_desktop.control.projects import EditProject, ProjectOptions, TryProject
from owl_desktop.core.accounts import Billing, Fault, FaultKind, Probe, Reading, Window
from owl_desktop.core.conversations.records import Talk
from owl_desktop.core.machine import Presence
from owl_desktop.core.reasons import CAPS, ReasonCode
from owl_desktop.core.runs import Cause, Ending
from owl_desktop.core.world import Mode
from owl_desktop.runs.orders import RunEnded
from owl_desktop.system.processes.liveness import identify
from tests.store.sample import opened
from tests.support.night import DAY, HOUR, MINUTE
from tests.support.scripted_work import Attempt

pytestmark = pytest.mark.usefixtures("claude")


def look(night):
    evening = night.send(GetEvening(begin=True))
    return night.send(GetEvening()) if evening.under_way else evening


def levels(evening):
    return {each.code: each.level for each in evening.findings}


def probes(night, probe):
    night.workshop.probe_for = lambda account: probe


def uses(night, percent, window=Window.WEEKLY, resets_in=3 * DAY):
    now = night.clock.now()
    probes(night, Probe((Reading(window, percent, now + resets_in, now),)))


def run_once(night, cause, **options):
    job_id = night.add("app", Attempt(MINUTE, cause), **options)
    night.send(StartJob(job_id))
    night.advance(MINUTE)
    return job_id


# Each of these puts one obstacle in the way of a Job. It yields the command that goodnight must
# offer, and then does what that command does.


def talking(night):
    job_id = night.add("app")
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as tool:
        night.quit()
        with opened(night.paths.database) as store, store.transaction():
            store.set_singleton("mode", Mode(talks=(Talk(job_id, (identify(tool.pid),)),)))
        night.open()
        yield None


def manual(night):
    job_id = night.add("app", manual=True)
    yield f"jobs edit {job_id} --queued"
    night.send(EditJob(id=job_id, options=JobOptions(manual=False)))


def waits_for_job(night):
    parent = run_once(night, Cause.ASKED)
    night.add("app", after=parent)
    yield f"jobs retry {parent}"
    night.send(RetryJob(parent))


def backoff(night):
    night.set(retry_delay="12h")
    job_id = run_once(night, Cause.AGENT_ERROR)
    yield f"start {job_id}"
    night.send(StartJob(job_id))


def model_limit(night):
    job_id = night.add("app", model="opus")
    night.send(StartJob(job_id))
    [run] = night.workshop.open_runs
    run.over = True
    limit = Ending(Cause.USAGE_LIMIT, resets_at=night.clock.now() + DAY, limited_model="opus")
    run.reporter.tell(RunEnded(limit))
    yield f"jobs edit {job_id} --model MODEL"
    night.send(EditJob(id=job_id, options=JobOptions(model="sonnet")))


def project_missing(night):
    night.add("app")
    night.workshop.missing_projects.add("app")
    yield "project set app --path PATH"
    night.workshop.missing_projects.clear()
    night.send(EditProject("app", ProjectOptions(path="/moved")))


def project_held(night):
    for _ in range(2):
        run_once(night, Cause.SETUP_FAILED)
    yield "project try app"
    night.send(TryProject("app"))


def agent_missing(night):
    night.add("app")
    night.workshop.missing_tools.add("claude")
    yield None  # the real Drivers give one, which cli/commands/test_goodnight.py follows
    night.workshop.missing_tools.clear()


def incompatible(night):
    night.add("app")
    probes(night, Probe(fault=Fault(FaultKind.INCOMPATIBLE, "unknown option")))
    yield "account set claude --program PATH"
    probes(night, Probe())
    night.send(EditAccount("claude", AccountOptions(program="/opt/claude")))


def sign_in(night):
    night.add("app")
    probes(night, Probe(fault=Fault(FaultKind.SIGN_IN, "The token has expired")))
    yield "account login claude"
    probes(night, Probe())
    night.send(ProbeAccount("claude"))


def needs_ceiling(night):
    night.add("app")
    probes(night, Probe(billing=Billing.BY_USE))
    yield "account set claude --daily-usd USD"
    night.send(EditAccount("claude", AccountOptions(daily_usd=20)))


def ceiling(night):
    night.add("app")
    uses(night, 69)
    yield "account set claude --weekly PERCENT"
    night.send(EditAccount("claude", AccountOptions(weekly_ceiling=90)))


def account_held(night):
    night.add("app")
    probes(night, Probe(fault=Fault(FaultKind.OUTAGE, "No network")))
    yield "account check claude"
    probes(night, Probe())
    night.send(ProbeAccount("claude"))


def review_limit(night):
    night.set(review_limit=1)
    done = run_once(night, Cause.PASSED)
    night.add("app")
    yield "jobs list --state review --project app"
    night.send(AcceptJob(done))


def low_disk(night):
    night.add("app")
    night.workshop.free_disk = 10**9
    yield "config set min_free_disk SIZE"
    night.send(SetSetting("min_free_disk", "500MB"))


def paused(night):
    night.add("app")
    night.send(Pause())
    yield "resume"
    night.send(Resume())


def app_stopped(night):
    night.add("app")
    night.quit()
    night.open(serving=False)
    yield ""
    night.restart()


def outside_hours(night):
    night.add("app")
    night.set(hours="09:00-17:00")
    yield "shift start --for 9h --until-empty"
    night.send(StartShift(seconds=9 * HOUR, until_empty=True))


def idle_unknown(night):
    night.add("app")
    night.tell_machine(presence=Presence.UNKNOWN, idle_problem="There is no display")
    yield "shift start --for 9h --until-empty"
    night.send(StartShift(seconds=9 * HOUR, until_empty=True))


def machine_in_use(night):
    night.add("app")
    night.tell_machine(screen_held=True)
    yield "shift start --for 9h --until-empty"
    night.send(StartShift(seconds=9 * HOUR, until_empty=True))


def on_battery(night):
    night.add("app")
    night.tell_machine(on_power=False)
    yield "config set require_power false"
    night.send(SetSetting("require_power", "false"))


def _too_many_for_one_slot(night, *projects):
    night.set(review_limit=100)
    for project in projects * (20 // len(projects)):
        night.add(project)


def project_cap(night):
    night.set(max_parallel=2)
    night.send(EditAccount("work", AccountOptions(max_parallel=2)))
    _too_many_for_one_slot(night, "api")
    yield "project set api --max-parallel 2"
    night.send(EditProject("api", ProjectOptions(max_parallel=2)))


def account_cap(night):
    night.set(max_parallel=2)
    night.send(EditProject("api", ProjectOptions(max_parallel=2)))
    _too_many_for_one_slot(night, "api")
    yield "account set work --max-parallel 2"
    night.send(EditAccount("work", AccountOptions(max_parallel=2)))


def global_cap(night):
    night.send(EditAccount("work", AccountOptions(max_parallel=2)))
    night.send(EditProject("api", ProjectOptions(max_parallel=2)))
    _too_many_for_one_slot(night, "api")
    yield "config set max_parallel 2"
    night.send(SetSetting("max_parallel", "2"))


MILDER = {
    ReasonCode.MANUAL: "note",
    **dict.fromkeys([*CAPS, ReasonCode.MACHINE_IN_USE, ReasonCode.ACCOUNT_HELD], "warning"),
}


@pytest.mark.parametrize("code", ReasonCode)
def test_each_reason_is_named_and_its_fix_gives_the_jobs_their_night(night, code):
    story = globals()[code](night)
    command = next(story)

    [point] = [each for each in look(night).findings if each.code == code]
    assert point.level == MILDER.get(code, "problem")
    assert (point.remedy and " ".join(point.remedy.command[1:])) == command
    assert point.jobs

    next(story, None)
    evening = look(night)
    assert not evening.problems
    assert code not in levels(evening)
    night.leave()
    night.advance_to("2027-01-05 08:00")
    assert {night.job(each).state for each in point.jobs} == {"review"}


def test_a_short_night_names_every_cap_that_would_have_to_rise(night):
    _too_many_for_one_slot(night, "api")

    [point] = [each for each in look(night).findings if each.code in CAPS]

    assert all(f"{who} allows 1 Run" in point.text for who in ("api", "work", "Owl"))


def test_with_nothing_wrong_it_spends_no_run_and_probes_only_once(night):
    job_id = night.add("app")
    uses(night, 12)
    evening = look(night)
    assert set(levels(evening).values()) == {"ok", "note"}
    assert evening.summary == "If you leave now, the one Job should finish by 08:00."
    assert "At 12% of the week, with a ceiling of 70%" in str(evening.findings)
    assert not night.send(GetEvening(begin=True)).under_way
    assert (night.workshop.probed, night.started, night.job(job_id).ttl) == (["claude"], [], 10)


def test_every_problem_is_named_at_once_though_a_job_has_only_one_reason(night):
    night.add("app")
    uses(night, 69)
    night.send(Pause())
    night.tell_machine(on_power=False)
    assert {each.code for each in look(night).problems} == {"ceiling", "paused", "on_battery"}


def test_a_wait_that_ends_in_the_night_is_no_problem(night):
    night.add("app")
    uses(night, 99, Window.FIVE_HOUR, resets_in=2 * HOUR)
    night.set(hours="02:00-06:00")
    found = levels(look(night))
    assert (found["ceiling"], found["outside_hours"]) == ("note", "note")


def test_a_review_that_fills_up_in_the_night_is_a_problem(night):
    night.set(review_limit=2)
    ids = [night.add("api") for _ in range(3)]
    [point] = look(night).problems
    assert (point.code, point.jobs) == ("review_limit", (ids[-1],))


def test_hours_that_end_before_the_night_are_a_problem_while_they_last(night):
    night.advance_to("2027-01-05 16:00")
    night.set(hours="09:00-17:00")
    night.add("api")
    assert [each.code for each in look(night).problems] == ["outside_hours"]


def test_a_problem_of_now_hides_none_that_comes_later(night):
    night.advance_to("2027-01-05 16:00")
    night.set(hours="09:00-17:00")
    night.add("api")
    night.tell_machine(on_power=False)
    assert {each.code for each in look(night).problems} == {"outside_hours", "on_battery"}


def test_hours_are_named_once_before_they_begin(night):
    night.advance_to("2027-01-05 08:30")
    night.set(hours="09:00-17:00")
    night.add("api")
    assert [each.level for each in look(night).findings if each.subject == "Hours"] == ["problem"]


def test_the_forecast_is_not_promised_beside_a_problem_that_it_cannot_see(night):
    night.add("api")
    night.tell_machine(on_power=False)
    assert look(night).summary.endswith("by 08:00. That is only if you mend the problems first.")


def test_a_job_that_waits_for_one_in_the_backlog_says_where_that_is(night):
    night.add("api", after=night.add("api", manual=True))
    [point] = look(night).problems
    assert point.text.endswith("that Job is in the Backlog.")


def test_an_account_with_no_job_tonight_is_neither_probed_nor_named(night):
    night.add("api")
    assert "Account claude" not in {each.subject for each in look(night).findings}
    assert not night.workshop.probed


def test_a_reviewer_that_is_signed_out_is_a_warning(night):
    night.send(EditProject("api", ProjectOptions(reviewer="claude")))
    night.add("api")
    probes(night, Probe(fault=Fault(FaultKind.SIGN_IN, "The token has expired")))
    [point] = [each for each in look(night).findings if each.subject == "Account claude"]
    assert (point.code, point.level, point.remedy.code) == ("sign_in", "warning", "sign_in")


def test_an_account_that_has_spent_its_money_is_not_probed(night):
    night.send(EditAccount("claude", AccountOptions(daily_usd=1)))
    probes(night, Probe(usd=1))
    night.send(ProbeAccount("claude"))
    night.add("app")
    night.advance(20 * MINUTE)
    look(night)
    assert night.workshop.probed == ["claude"]


@pytest.fixture
def two_bases(night, claude):
    for name in ("api", "app"):
        night.send(EditProject(name, ProjectOptions(checks=(f"test {name}",))))
        night.add(name)


def of_bases(evening):
    return {each.subject: each.level for each in evening.findings if "main of" in each.subject}


@pytest.mark.usefixtures("two_bases")
def test_slow_findings_come_as_each_finishes_and_only_a_failure_is_checked_again(night):
    causes = {"api": Cause.BASE_FAILS, "app": Cause.PASSED}
    night.workshop.inspection_for = lambda order: Attempt(MINUTE, causes[order.project.name])
    evening, answers = look(night), []
    assert of_bases(evening) == {"main of api": "checking", "main of app": "checking"}
    night.scheduler.submit(GetEvening(after=evening.under_way), answers.append)
    night.advance(MINUTE - 1)
    assert not answers
    night.advance(1)
    assert of_bases(answers[0]) == {"main of api": "problem", "main of app": "checking"}
    night.advance(MINUTE)
    assert of_bases(night.send(GetEvening(after=evening.under_way)))["main of app"] == "ok"
    assert of_bases(look(night)) == {"main of api": "checking", "main of app": "ok"}


@pytest.mark.usefixtures("two_bases")
def test_a_check_that_was_stopped_is_not_green(night):
    look(night)
    night.send(StopEvening())
    assert not night.snapshot.world.inspections
    assert set(of_bases(night.send(GetEvening())).values()) == {"warning"}


@pytest.mark.usefixtures("two_bases")
def test_it_does_not_wait_for_a_run_to_free_the_slot(night):
    night.send(StartJob(1))
    evening = look(night)
    assert not evening.under_way
    assert "Not checked. Waits for #1" in str(evening.findings)
