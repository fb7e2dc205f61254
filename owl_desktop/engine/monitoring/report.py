"""What happened while the user was away."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import asdict

from owl_desktop.control.app import REPORT_WORDS, AccountUse, LostTime, Notice, Report, ReviewUse
from owl_desktop.control.jobs import JobView
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.history import Spell, SpellKind
from owl_desktop.core.inspections.records import is_review
from owl_desktop.core.jobs import AWAITING_DECISION, JobState
from owl_desktop.core.runs import Execution, Run
from owl_desktop.core.units import describe_span
from owl_desktop.engine.base_context import BaseContext

_SHORTEST_SPELL_SECONDS = 60
_SPELL_WORDS = {
    SpellKind.ASLEEP: "asleep",
    SpellKind.CLOSED: "Owl was closed",
    SpellKind.PAUSED: "paused",
    SpellKind.ON_BATTERY: "on battery",
}


def welcome_back(ctx: BaseContext, snapshot: Snapshot, left_at: float) -> None:
    """Sends one notice that sums up those which the user was not there to see."""
    report = report_since(ctx, snapshot, left_at, list_jobs=False)
    needs_decision = any(state in report.counts for state in AWAITING_DECISION)
    if needs_decision or report.sent_back or (report.waiting and report.lost_time):
        lost = ", ".join(each.text for each in report.lost_time)
        body = f"{report.headline}.\nTime lost: {lost}." if lost else f"{report.headline}."
        ctx.notify(Notice(kind="summary", title="While you were away", body=body))


def report_since(ctx: BaseContext, snapshot: Snapshot, since: float, *, list_jobs: bool) -> Report:
    runs = ctx.store.runs_ended_since(since)
    with_agents = [
        e for e in ctx.store.inspections_ended_since(since) if e.account_id and not e.waiting
    ]
    work = [
        (account.name, its_work)
        for account in snapshot.world.accounts.values()
        if (its_work := [each for each in (*runs, *with_agents) if each.account_id == account.id])
    ]
    counts = {each: n for each in REPORT_WORDS if (n := ctx.store.count_changed_since(since, each))}
    tallies = [f"{count} {REPORT_WORDS[state]}" for state, count in counts.items()]
    queue = snapshot.world.queue
    if sent_back := [job for job in queue if job.awaits_mending and job.changed_at >= since]:
        tallies.append(f"{len(sent_back)} sent back by a reviewer")

    def jobs(state: JobState) -> tuple[JobView, ...]:
        changed = ctx.store.jobs_changed_since(since, state) if list_jobs else ()
        return tuple(map(snapshot.job, changed))

    waiting = sum(job.state is JobState.PENDING for job in queue)
    lost = (_lost_time(snapshot, spell, since) for spell in ctx.store.spells_since(since))
    return Report(
        since=snapshot.time(since),
        headline=", ".join(tallies) or "No Job finished",
        counts=counts,
        review=jobs(JobState.REVIEW),
        blocked=jobs(JobState.BLOCKED),
        exhausted=jobs(JobState.EXHAUSTED),
        done=jobs(JobState.DONE),
        waiting=waiting,
        waiting_because=snapshot.headline.text if waiting else "",
        runs=dict(Counter(str(run.ending.cause.outcome) for run in runs if run.ending)),
        accounts=tuple(_use(name, its_work, snapshot.now) for name, its_work in work),
        reviewing=tuple(filter(None, (_reviewing(*each, snapshot.now) for each in work))),
        sent_back=tuple(map(snapshot.job, sent_back)),
        lost_time=tuple(each for each in lost if each),
        remedy=snapshot.remedy if waiting else None,
    )


def _use(account: str, runs: Sequence[Execution], now: float) -> AccountUse:
    return AccountUse(
        account=account,
        runs=sum(isinstance(each, Run) for each in runs),
        worked_seconds=sum(run.worked_seconds(now) for run in runs),
        five_hour_percent=sum(run.five_hour_percent for run in runs),
        weekly_percent=sum(run.weekly_percent for run in runs),
        usd=sum(run.usd for run in runs),
    )


def _reviewing(account: str, work: Sequence[Execution], now: float) -> ReviewUse | None:
    reviews = [each for each in work if is_review(each)]
    mends = [each for each in work if each.ending and each.ending.mending]
    if not (reviews or mends):
        return None
    figures = asdict(_use(account, [*reviews, *mends], now))
    return ReviewUse(reviews=len(reviews), mends=figures.pop("runs"), **figures)


def _lost_time(snapshot: Snapshot, spell: Spell, since: float) -> LostTime | None:
    now, zone = snapshot.now, snapshot.world.zone
    began, ended = spell.began_at, spell.ended_at or now
    if ended - max(began, since) < _SHORTEST_SPELL_SECONDS:
        return None
    span = describe_span(began, ended, now, zone)
    text = f"{_SPELL_WORDS[spell.kind]} {span}"
    return LostTime(spell.kind, snapshot.time(began), snapshot.time(ended), text)
