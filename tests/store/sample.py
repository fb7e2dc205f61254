"""A database with every kind of row in it, and a way to read all of it back."""

import shutil
from contextlib import closing

import msgspec
from msgspec.structs import replace

from owl_desktop.core.accounts import (
    Account,
    AccountStatus,
    Billing,
    FaultKind,
    Hold,
    ModelHold,
    Reading,
    SignIn,
    Tool,
    Window,
)
from owl_desktop.core.attachments import Attachment
from owl_desktop.core.automation import Routine, Rule
from owl_desktop.core.conversations.records import (
    Beginning,
    Conversation,
    Handover,
    ProcessId,
    RunConversation,
    Talk,
    Uncommitted,
)
from owl_desktop.core.evidence.findings import Code, Finding, Findings, Names
from owl_desktop.core.history import Event, SpellKind
from owl_desktop.core.inspections.records import AskReviewer, CheckWork, Inspection, TryNewBase
from owl_desktop.core.jobs import Backoff, Job, JobCause, JobState, Origin, Policy, RedBase
from owl_desktop.core.kit import Item, Kind, Source
from owl_desktop.core.landing.records import Entrant, Landed, Rehearsed
from owl_desktop.core.opinions.records import Mend, Opinion, OpinionStatus, Point, Severity
from owl_desktop.core.projects import Delivery, Project, ProjectStatus, Sandbox
from owl_desktop.core.review.records import Comment, Review, Side
from owl_desktop.core.runs import (
    Cause,
    Ending,
    Freeze,
    Launch,
    Phase,
    ProcessMark,
    Run,
    StageResult,
)
from owl_desktop.core.work import Changes, FileChange, StepResult, Workspace
from owl_desktop.core.world import Mode, Shift
from owl_desktop.store.database import MIGRATIONS, known_formats, open_database
from owl_desktop.store.store import Store

THEN = 1_798_000_000.25
ACCOUNT = Account(id=0, name="work", driver="command", command="true", env={"LEVEL": "2"})
PROJECT = Project(id=0, name="api", path="/example/api", account_id=1, base="main")
JOB = Job(id=0, title="Fix it", project_id=1, account_id=1, rank=1)
RUN = Run(id=0, job_id=1, project_id=1, account_id=1, number=1, launch=Launch.IDLE, started_at=THEN)

_CHANGES = Changes(
    fork="a" * 40,
    head="b" * 40,
    commits=2,
    files=(FileChange(path="née.py", status="renamed", old_path="old.py", added=3, removed=1),),
)
_CHECK = StepResult(command="make", passed=False, output="no\n", seconds=1.5, base_passed=True)
_FINDINGS = Findings(
    commit="b" * 40,
    items=(Finding(code=Code.FLAKY, tests=Names.of(["a.py::née"]), checks=("make",)),),
    checks=("make",),
)
_OPINION = Opinion(
    commit="b" * 40,
    status=OpinionStatus.GIVEN,
    reviewer="work",
    model="large",
    points=(
        Point(id=1, severity=Severity.SERIOUS, path="née.py", line=2, text="No", commit="b" * 40),
    ),
    left_out=1,
    last_id=1,
)
_CONVERSATION = Conversation(driver="claude", id="0a1b", folder="/example/conversations")
_HANDOVER = Handover(
    conversation=_CONVERSATION,
    title="Où",
    uncommitted=Uncommitted(ref="refs/owl/handed-over-0a1b", fork="a" * 40, head="b" * 40, files=2),
    left_out=("big",),
    taken_back=_CONVERSATION,
    taken_after_run=1,
)
_STAGES = (StageResult("agent", "", '{"summary":"Summary"}'),)


def opened(path, migrations=MIGRATIONS):
    return closing(Store(open_database(path, migrations)))


def write_sample(path):
    with opened(path) as store, store.transaction():
        _add_accounts(store)
        _add_projects(store)
        for state in JobState:
            _add_job(store, state)
        _add_runs(store)
        _add_inspections(store)
        _add_review(store)
        store.add(Rule(id=0, project_id=1, when=JobState.REVIEW, prompt="Review {title}"))
        routine = Routine(id=0, name="deps", project_id=1, cron="0 2 * * 1", prompt="Go", due_at=0)
        store.add(replace(routine, due_at=THEN, last_job_id=1))
        for kind in SpellKind:
            store.begin_spell(kind, THEN)
            store.end_spell(kind, THEN + 60)
        store.begin_spell(SpellKind.PAUSED, THEN + 120)
        store.add_receipt("request", THEN, b'{"message":"Resumed."}')
        talks = (Talk(3, (ProcessId(2**30, 1.5),)),)
        shifts = (Shift(1, THEN, until_empty=True), Shift(None, THEN))
        store.set_singleton(
            "mode",
            Mode(paused=True, shifts=shifts, after_short_break=True, inspected=(1,), talks=talks),
        )
        store.set_singleton("last_good_settings", {"idle_after": "5m"})
    return path


def _add_accounts(store):
    store.add(replace(ACCOUNT, focus_project_id=1, max_parallel=2, five_hour_ceiling=62.5))
    for sign_in, kind in zip(SignIn, FaultKind, strict=True):
        account = Account(id=0, name=sign_in, driver="codex", program="/example/codex")
        account = replace(account, sign_in=sign_in, daily_usd=5, usd_per_million_tokens=1.25)
        status = AccountStatus(
            tool=Tool(
                "/example/codex",
                "It is missing.",
                True,
                "It has no sandbox.",
                True,
                None,
                "1.2.3",
                "opus",
                "low",
            ),
            readings=tuple(Reading(window, 41.5, THEN + 99, THEN) for window in Window),
            probed_at=THEN,
            billing=Billing.BY_USE,
            hold=Hold(kind, "Wait.", THEN, "1.2.3"),
            model_holds=(ModelHold("opus", "best", THEN, THEN + 99),),
            faults_in_a_row=1,
            spent_usd=0.75,
            spent_until=THEN,
        )
        store.save_status(store.add(replace(account, removed=True)).id, status)


def _add_projects(store):
    sandbox = Sandbox(enabled=False, hosts=("example.com",), writable=("/c",), commands=("make",))
    sandbox = replace(sandbox, readable=("/r",), local_ports=True)
    project = replace(PROJECT, checks=("make",), setup=("make deps",), copy=(".env",))
    store.add(replace(project, env={"CI": "1"}, sandbox=sandbox))
    for delivery in Delivery:
        removed = store.add(replace(PROJECT, delivery=delivery, removed=True))
        status = ProjectStatus(problem="Gone.", setup_failed_for=(1, 2), setup_failure="No make.")
        store.save_status(removed.id, status)


def _add_job(store, state):
    number = list(JobState).index(state) + 1
    job = replace(
        JOB,
        title=f"A Job that is {state} 🦉",
        rank=-number,
        state=state,
        ttl=0 if state is JobState.EXHAUSTED else 3,
        ttl_granted=3 + len(Cause) if number == 1 else 3,
        manual=state is JobState.PENDING,
        policy=Policy(retries=1, backoff=Backoff.FIXED, retry_delay=0.5, timeout=None),
        model="large",
        effort="high",
        base="next",
        needs_plan=True,
        parent_id=number - 1 or None,
        waits_for_parent=number > 1,
        key=f"key-{number}",
        origin=Origin("routine", 1, "deps"),
        failures=1,
        ready_at=THEN,
        resume_at_checks=True,
        findings=_FINDINGS,
        unfinished=True,
        rehearsed=Rehearsed(
            head="b" * 40,
            base_tip="a" * 40,
            settings="0a1b",
            lineup="2c3d",
            after=(Entrant(1, "c" * 40),),
            finding=Finding(code=Code.CONFLICTS, jobs=(1,)),
            checked_tree="d" * 40,
        ),
        landed=Landed(head="b", onto="a", commit="e", before="a", after="f", jobs=(number,)),
        reopened_at="b" * 40,
        red_base=RedBase(tried=("a" * 40,), mishaps=1, ready_at=THEN),
        detail="Why\nand more",
        state_before_drop=JobState.REVIEW if state is JobState.CANCELLED else None,
        workspace=Workspace(
            branch=f"owl/{number}-a",
            path=f"/example/worktrees/{number}-a",
            refs=f"refs/owl/{number}-0a1b",
            base="next",
            copied=(".env",),
            set_up_for="0a1b",
            freed=state is JobState.DONE,
        ),
        changes=_CHANGES,
        checks_passed=1,
        wants_review=number != 1,
        opinion=_OPINION,
        mend=Mend.PASSED,
        has_conversation=number == 1,
        handover=_HANDOVER if number == 1 else None,
        drafts=int(number == 4),
        attachments=(Attachment("a.png", "0a1b/a.png", 7, "image/png"),) * (number == 1),
        questions=("Which database?",) if number == 1 else None,
        expired=state is JobState.DONE,
        added_at=THEN,
        changed_at=THEN + number,
        last_run_number={1: len(Cause), 2: 1}.get(number, 0),
        cause=list(JobCause)[number % len(JobCause)],
    )
    job = store.add(job)
    store.set_prompt(job.id, f"{job.title}\n\nWith 'quotes' and <markup>.")
    store.add_note(job.id, "A note")
    store.add_note(job.id, "A comment on its pull request", "0123456789abcdef")
    store.add_event(Event(job.id, THEN, state, "It began"))


def _add_runs(store):
    ending = Ending(Cause.PASSED, "Why", "Summary", "Handoff", "Question", (_CHECK,), _CHANGES)
    for number, cause in enumerate(Cause, 1):
        store.add(
            replace(
                RUN,
                number=number,
                launch=list(Launch)[number % len(Launch)],
                phase=list(Phase)[number % len(Phase)],
                conversation=RunConversation(_CONVERSATION, list(Beginning)[number % 5], "2c3d"),
                ended_at=THEN + number,
                ending=replace(
                    ending, cause=cause, resets_at=THEN, worked_seconds=number, stages=_STAGES
                ),
            )
        )
    run = replace(RUN, job_id=2, ahead_of=1, usd=0.5, five_hour_percent=2, weekly_percent=0.5)
    run = replace(run, freeze=Freeze(Cause.PAUSED, THEN), frozen_seconds=9, stopping=Cause.STOPPED)
    run = replace(run, stages=_STAGES, given=(Item(Kind.SKILL, "a", Source.REPOSITORY, "", "Why"),))
    store.add(replace(run, processes=ProcessMark(2**30, THEN, "marker")))  # no system's process id


def _add_inspections(store):
    asked = Inspection(
        id=0, goal=CheckWork(), job_id=3, project_id=1, launch=Launch.USER, started_at=THEN
    )
    ending = Ending(Cause.CHECK_FAILED, "Why", checks=(_CHECK,), findings=_FINDINGS)
    store.add(replace(asked, ended_at=THEN + 1, ending=replace(ending, changes=_CHANGES)))
    store.add(replace(asked, job_id=4, waiting=True))
    review = replace(asked, goal=AskReviewer("b" * 40), account_id=1, model="large", usd=0.25)
    store.add(replace(review, ended_at=THEN + 2, ending=Ending(Cause.PASSED)))
    automatic = replace(asked, goal=TryNewBase("b" * 40, "c" * 40), launch=Launch.IDLE)
    store.add(replace(automatic, phase=Phase.CHECKS, freeze=Freeze(Cause.USER_RETURNED, THEN)))


def _add_review(store):
    lines = {"path": "née.py", "first": 2, "last": 3, "code": "a\nb", "commit": "b" * 40}
    comment = store.add(Comment(id=0, job_id=4, side=Side.NEW, text="Why?", **lines))
    review = Review(id=0, job_id=4, fork="a" * 40, head="b" * 40, run_number=0, at=THEN)
    store.send_drafts(store.add(review))
    store.add(replace(comment, side=Side.OLD))
    store.mark_read(4, "née.py", "0a1b")


def contents(path, migrations=MIGRATIONS):
    """All that the database holds, as Owl reads it, in JSON's terms."""
    with opened(path, migrations) as store, store.transaction():
        kinds = (Account, Project, Job, Run, Inspection, Rule, Routine, Comment, Review)
        found = {kind.__name__: store.all(kind) for kind in kinds}
        for read in (store.prompt, store.notes, store.history, store.read_marks):
            found[read.__name__] = {job_id: read(job_id) for job_id in found["Job"]}
        found |= {
            "AccountStatus": store.statuses(Account, AccountStatus),
            "ProjectStatus": store.statuses(Project, ProjectStatus),
            "spells": store.spells_since(0),
            "receipt": store.receipt("request").decode(),
            "mode": store.singleton("mode", Mode),
            "last_good_settings": store.singleton("last_good_settings", dict[str, str]),
        }
    return msgspec.json.decode(msgspec.json.encode(found))


_NEXT = """
import sqlalchemy as sa
from alembic import op

revision = "9000"
down_revision = "{newest}"


def upgrade():
    options = {{"sqlite_autoincrement": True}}
    with op.batch_alter_table("jobs", recreate="always", table_kwargs=options) as jobs:
        jobs.add_column(sa.Column("colour", sa.Text()))
    {last_step}
"""


def later_migrations(folder, last_step="pass"):
    """Owl's migrations and one more, which rebuilds the table that most others refer to."""
    shutil.copytree(MIGRATIONS, folder)
    text = _NEXT.format(newest=known_formats()[-1], last_step=last_step)
    (folder / "versions" / "9000_next.py").write_text(text)
    return folder
