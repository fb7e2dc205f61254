"""What the last twelve hours came to, and what they cost."""

from collections.abc import Sequence

from owl_desktop.control.app import AccountUse, Report, ReviewUse
from owl_desktop.core.jobs import JobState
from owl_desktop.core.text import counted, name_jobs
from owl_desktop.core.units import describe_duration
from owl_desktop.gui.wording import jobs_need_you

_MOST_NAMED = 2


def summary(report: Report) -> str:
    def count(*states: JobState) -> int:
        return sum(report.counts.get(each, 0) for each in states)

    finished = count(JobState.REVIEW, JobState.DONE)
    said = f"{counted(finished, 'Job') if finished else 'no Job'} finished"
    if stuck := count(JobState.BLOCKED, JobState.EXHAUSTED):
        said += f" and {jobs_need_you(stuck)}"
    cost = f", after {_cost(report.accounts)}" if report.accounts else ""
    reviewing = f" Of that, reviewing took {_cost(report.reviewing)}." if report.reviewing else ""
    return f"In the last 12 hours, {said}{cost}.{reviewing}{_sent_back(report)}"


def _sent_back(report: Report) -> str:
    if not report.sent_back:
        return ""
    jobs = name_jobs([job.id for job in report.sent_back])
    return f" Passed the checks, but back in the queue for a reviewer’s findings: {jobs}."


def _cost(uses: Sequence[AccountUse | ReviewUse]) -> str:
    parts = [f"{describe_duration(sum(use.worked_seconds for use in uses))} of work"]
    parts += [
        f"{use.weekly_percent:.0f}% of the weekly limit of {use.account}"
        for use in sorted(uses, key=lambda use: -use.weekly_percent)[:_MOST_NAMED]
        if round(use.weekly_percent)
    ]
    if usd := sum(use.usd for use in uses):
        parts.append(f"${usd:.2f}")
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last


def details(report: Report) -> str:
    """For a tooltip: how the Runs ended, and each Account's share."""
    outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in report.runs.items())
    runs = [f"{counted(sum(report.runs.values()), 'Run')}: {outcomes}"] if outcomes else []
    shares = [f"{use.account}: {_cost((use,))}" for use in report.accounts]
    shares += [f"{use.work} on {use.account}: {_cost((use,))}" for use in report.reviewing]
    return "\n".join([*runs, *shares])


def lost_time(report: Report) -> str:
    longest = sorted(report.lost_time, key=lambda each: each.began_at - each.ended_at)
    named = [each.text for each in longest[:_MOST_NAMED]]
    more = f", and {len(longest) - len(named)} more" if len(longest) > len(named) else ""
    return f"Lost time: {', '.join(named)}{more}." if named else ""
