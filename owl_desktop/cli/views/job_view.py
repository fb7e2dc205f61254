"""Everything about one Job."""

from pathlib import Path

from owl_desktop.cli.terminal.output import (
    Styled,
    bold,
    dim,
    paragraph,
    say,
    say_lines,
    terminal_width,
)
from owl_desktop.cli.terminal.table import Column, print_fields, print_table, print_wrapped
from owl_desktop.cli.views.evidence_view import show_evidence, verdict
from owl_desktop.cli.views.wording import (
    coloured,
    inspection_progress,
    next_step,
    remedy_of,
    run_progress,
    when,
    work,
)
from owl_desktop.control.jobs import JobDetail, RunView
from owl_desktop.core.evidence.excerpts import excerpt_of, is_long
from owl_desktop.core.jobs import JobCause
from owl_desktop.core.kit import by_heading
from owl_desktop.core.opinions.records import OpinionStatus
from owl_desktop.core.opinions.wording import CAVEAT, EARLIER
from owl_desktop.core.review.records import Side
from owl_desktop.core.runs import Cause, Launch
from owl_desktop.core.text import counted, first_line, joined
from owl_desktop.core.units import describe_duration, format_duration
from owl_desktop.core.work import StepResult

_LAUNCHES = {Launch.IDLE: "idleness", Launch.SHIFT: "a Shift", Launch.USER: "you"}


def show_job(job: JobDetail) -> None:
    print_wrapped(bold(f"#{job.id}  {job.title}"))
    _show_facts(job)
    show_evidence(job)
    _show_opinion(job)
    if job.cause is not JobCause.RUN_ENDED:  # or else its Run says so, below
        _section("Why", job.detail)
    for heading, lines in job.omissions:
        _section(heading, "\n".join(lines))
    _section("Prompt", job.prompt)
    _section("Notes", "\n\n".join(job.notes))
    for run in job.runs:
        _show_run(run)
    _show_inspected(job)
    if job.runs:
        _section("What the Agent was last told", _briefing(job.runs[-1]))
    if job.history:
        say("\n", bold("History"))
    print_table(
        [Column(), Column(), Column(wrap=True)],
        [(dim(when(event.at)), coloured(event.state), event.text) for event in job.history],
        indent=2,
    )
    if step := next_step(job, "Next"):
        say()
        print_wrapped(step)


def show_checked(job: JobDetail) -> None:
    """What a check found, without the Job's past."""
    print_wrapped(bold(f"#{job.id}  {job.title}"))
    facts = [
        ("State", coloured(job.state)),
        ("Verdict", verdict(job) if job.verdict else None),
        ("Work", work(job)),
        ("Commit", job.changes.commit[:12] if job.changes else None),
    ]
    print_fields(facts, indent=2)
    show_evidence(job)
    _section("How it ended", job.inspections[-1].detail)
    for check in [each for each in job.checks if not each.passed]:
        say()
        show_step(check)
    if step := next_step(job, "Next"):
        say()
        print_wrapped(step)


def show_reviewed(job: JobDetail) -> None:
    """What a reviewer said, without the Job's past."""
    print_wrapped(bold(f"#{job.id}  {job.title}"))
    facts = [("State", coloured(job.state)), ("Verdict", verdict(job) if job.verdict else None)]
    print_fields(facts, indent=2)
    _show_opinion(job)
    if step := next_step(job, "Next"):
        say()
        print_wrapped(step)


def _show_opinion(job: JobDetail) -> None:
    opinion = job.opinion
    if opinion is None:
        return
    say("\n", bold("Second opinion"), dim(f"  {CAVEAT}"))
    print_wrapped(opinion.summary, indent=2)
    for each in opinion.findings:
        is_earlier = job.changes and job.changes.commit != each.commit
        heading = joined(
            f"Finding {each.id}",
            each.severity,
            f"{first_line(each.path)}:{each.line}"
            + (" of an earlier commit" if is_earlier else ""),
            each.side is Side.OLD and "a removed line",
            each.dismissed and "dismissed",
            each.comment_id and f"your comment {each.comment_id}",
        )
        print_wrapped(Styled(heading, "yellow") if each.objects else dim(heading), indent=2)
        quote(each.text, 4)
    for each in opinion.sent_back_for:
        print_wrapped(dim(f"{EARLIER}: {first_line(each.path)}:{each.line}"), indent=2)
        quote(each.text, 4)
    logs = [each.logs for each in job.inspections if each.kind == "review" and each.logs]
    if logs and opinion.detail and opinion.status is not OpinionStatus.WAITING:
        print_fields([("Its output", logs[-1])], indent=2)


def _show_facts(job: JobDetail) -> None:
    delay = format_duration(job.retry_delay_seconds)
    print_fields(
        [
            ("State", coloured(job.state)),
            ("Verdict", verdict(job) if job.verdict else None),
            ("Now", inspection_progress(job.inspection) if job.inspection else None),
            ("Talk", "open in a terminal" if job.talking and not job.reason else None),
            ("Position", "the Backlog" if job.manual else str(job.position or "")),
            ("Waiting", job.reason.text if job.reason else None),
            remedy_of(job) if job.reason else None,  # that of a Run is below, with the Run
            ("Project", job.project + (" (the Focus)" if job.focus else "")),
            ("Account", f"{job.account} ({job.driver})"),
            ("Work", work(job)),
            ("Commit", job.changes.commit[:12] if job.changes else None),
            ("Comments", f"{job.drafts:,} not sent yet" if job.drafts else None),
            ("Branch", job.branch),
            ("Base", job.base),
            ("Handed over", job.handover.text if job.handover else None),
            ("Worktree", job.worktree),
            ("Kept files", job.kept),
            ("TTL", f"{job.ttl} of {counted(job.ttl_granted, 'Run')} left"),
            ("Retries", f"{job.retries}, {job.backoff} backoff from {delay}"),
            ("Failures", f"{job.failures} in a row" if job.failures else None),
            ("Timeout", format_duration(job.timeout_seconds) if job.timeout_seconds else None),
            ("Model", job.model),
            ("Effort", job.effort),
            ("Plan", "its next Run writes one" if job.plan else None),
            ("Review", None if job.review else "it gets no second opinion"),
            ("After", f"#{job.after}" if job.after else None),
            ("Key", job.key),
            ("Attached", ", ".join(each.name for each in job.attachments)),
            ("Added", when(job.added_at) + (f" by {job.origin}" if job.origin else "")),
        ],
        indent=2,
    )


def _show_run(run: RunView) -> None:
    say("\n", bold(f"Run {run.number}  "), coloured(run.outcome) if run.outcome else "open")
    use = [f"{run.five_hour_percent:.0f}% of five hours"] if run.five_hour_percent else []
    use += [f"${run.usd:.2f}"] if run.usd else []
    print_fields(
        [
            ("Now", None if run.outcome else run_progress(run)),
            run.remedy,
            ("Started", f"{when(run.started_at)} by {_LAUNCHES[run.launch]}"),
            ("Focus", f"put it ahead of #{run.ahead_of}" if run.ahead_of else None),
            ("Ended", when(run.ended_at) if run.ended_at else None),
            ("Worked", describe_duration(run.worked_seconds)),
            ("Used", ", ".join(use)),
            ("Began with", run.conversation.text if run.conversation else None),
            ("Told", run.briefing if Path(run.briefing).exists() else None),
            ("Log", run.log if Path(run.log).exists() else None),
        ],
        indent=2,
    )
    if run.given:
        say("\n  ", bold("The Agent was given"))
        print_fields(list(by_heading(run.given)), indent=4)
    if run.cause is not Cause.ASKED:
        _section("How it ended", run.detail, indent=2)
    _section("The Agent's summary", run.summary, indent=2)
    _section("The Agent's question", run.question, indent=2)
    _section("Handoff", run.handoff, indent=2)
    if run.checks:
        say("\n  ", bold("Checks"))
    for check in run.checks:
        show_step(check, indent=4)


def _show_inspected(job: JobDetail) -> None:
    """The checks on the Job's commit, unless a Run has shown them."""
    if job.checks and all(run.checks != job.checks for run in job.runs):
        say("\n", bold("Checked again"))
        for check in job.checks:
            show_step(check, indent=2)


def show_step(step: StepResult, indent: int = 0) -> None:
    """A setup command or a check, with its output."""
    result = Styled("passed", "green") if step.passed else Styled("failed", "red")
    took = dim(f"  {describe_duration(step.seconds)}")
    say(" " * indent, result, f"  {step.command}", took)
    if step.log and is_long(step.output) and Path(step.log).is_file():
        quote("\n".join(excerpt_of(step.output)), indent + 2)
        print_fields([("All its output", step.log)], indent=indent + 2)
    else:
        quote(step.output, indent + 2)
    if step.base_passed is not None:
        say(" " * indent, f"On the base it {'passes.' if step.base_passed else 'fails too:'}")
        quote("" if step.base_passed else step.base_output, indent + 2)


def _briefing(run: RunView) -> str:
    try:
        return Path(run.briefing).read_text(encoding="utf-8", errors="replace")
    except OSError:  # the Agent never started, or the Job's logs have expired
        return ""


def _section(heading: str, text: str, indent: int = 0) -> None:
    if text.strip():
        say("\n", " " * indent, bold(heading))
        quote(text, indent + 2)


def quote(text: str, indent: int) -> None:
    """The bar keeps an Agent's words from passing for Owl's."""
    if text := "\n".join(text.strip("\n").rstrip().expandtabs(4).splitlines()):
        lines = paragraph(text, terminal_width(), indent + len("│ "))
        say_lines([" " * indent, dim("│"), f" {line.text}".rstrip()] for line in lines)
