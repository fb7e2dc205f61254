"""The tabs that show what is stored with a Job: checks, omissions, handoff, Runs and prompt."""

from collections.abc import Iterator
from pathlib import Path

from owl_desktop.control.jobs import JobDetail, RunView
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.evidence.excerpts import all_lines, excerpt_of, is_long
from owl_desktop.core.evidence.findings import Code, Finding
from owl_desktop.core.evidence.verdict import MARKS, in_full
from owl_desktop.core.evidence.wording import has_more
from owl_desktop.core.kit import by_heading
from owl_desktop.core.runs import Cause, Launch
from owl_desktop.core.text import counted, joined
from owl_desktop.core.units import describe_duration
from owl_desktop.gui.context import Context
from owl_desktop.gui.reading import wording
from owl_desktop.gui.reading.evidence import LEVEL_TONES
from owl_desktop.gui.reading.inputs import FindBar
from owl_desktop.gui.reading.tabs.base import Chooser, JobTab
from owl_desktop.gui.reading.tabs.text_search import TextSearch
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import STRETCH, row
from owl_desktop.gui.widgets.opening import open_place
from owl_desktop.gui.widgets.reading import Passage, Reading, Style
from owl_desktop.gui.widgets.step_results import StepResults
from owl_desktop.gui.wording import when

_LAUNCHES = {
    Launch.IDLE: "while you were away",
    Launch.SHIFT: "in a Shift",
    Launch.USER: "started by you",
}
_OVERVIEW = 0


class ChecksTab(JobTab):
    title = "Checks"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.results = StepResults()
        self.finding = Reading("Evidence in full", framed=True)
        self._code: Code | None = None
        self._is_whole = False
        self._more = Button("", self._toggle_output)
        self._own = Label("The checks on this Job’s own commit", Tone.MUTED, bold=True)
        search = TextSearch(self.results.output, "Find in the check’s output")
        search.ran_out.connect(search.say_no_more)
        self.find_bar: FindBar = search.bar
        self.body.addWidget(self.find_bar)
        self.body.addWidget(self.finding, 1)
        self.body.addLayout(row(self._more, STRETCH))
        self.body.addWidget(self._own)
        self.body.addWidget(self.results, 1)
        self._open_log = Button("Open its log", self._open_selected_log, tip="All of its output")
        self.body.addLayout(row(self._open_log, STRETCH))
        self.results.table.selection_changed.connect(self._offer_log)

    def forget(self) -> None:
        self._code = None
        self.find_bar.reset()

    def show_evidence(self, code: Code) -> None:
        """Adds every name that Owl has for it, and an excerpt of the output."""
        self._code, self._is_whole = code, False
        self.set_job(self.job)

    def _toggle_output(self) -> None:
        self._is_whole = not self._is_whole
        self.set_job(self.job)

    def _selected_log(self) -> str | None:
        selected = self.results.table.current()
        return selected[1].log if selected and is_long(selected[1].output) else None

    def _offer_log(self) -> None:
        self._open_log.setVisible(self._selected_log() is not None)

    def _open_selected_log(self) -> None:
        if log := self._selected_log():
            open_place(self.context, Path(log))

    def show_job(self, job: JobDetail) -> None:
        chosen = [each for each in job.findings if each.code is self._code and has_more(each)]
        self.finding.show_passages(_in_full(chosen, job.base, self._is_whole))
        self._more.set_label("Show less" if self._is_whole else "Show more output")
        self._more.setVisible(any(excerpt_of(f.output) != all_lines(f.output) for f in chosen))
        self.finding.setVisible(bool(chosen))
        self._own.setVisible(bool(chosen and job.checks))
        self.results.setVisible(bool(job.checks))
        if job.checks or chosen:
            self.results.show_steps(job.checks)
            self._offer_log()
            self.show_body()
        elif wording.has_evidence(job, Code.NO_CHECKS):
            self.say(f"Nothing checked this work. Give {job.project} checks on the Projects page.")
        else:
            self.say("No checks ran. Owl runs them once the Agent has finished with changes.")


class _ReadingTab(JobTab):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.reading = Reading(self.title)
        self.body.addWidget(self.reading)


class LeftOutTab(_ReadingTab):
    title = "Left out"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.open_kept = Button("Open kept files", self._open_kept)
        self.body.addLayout(row(self.open_kept, STRETCH))

    def show_job(self, job: JobDetail) -> None:
        passages = []
        for heading, lines in job.omissions:
            passages += [Passage(Style.HEADING, heading), Passage(Style.NOTE, "\n".join(lines))]
        if job.kept:
            passages += [Passage(Style.HEADING, "Kept files"), Passage(Style.NOTE, job.kept)]
        self.open_kept.setVisible(job.kept is not None)
        if passages:
            self.reading.show_passages(passages)
            self.show_body()
        else:
            self.say("Owl knows of nothing that the diff leaves out.")

    def _open_kept(self) -> None:
        if self.job and self.job.kept:
            open_place(self.context, Path(self.job.kept))


class HandoffTab(_ReadingTab):
    title = "Handoff"

    def show_job(self, job: JobDetail) -> None:
        if run := next((run for run in reversed(job.runs) if run.handoff.strip()), None):
            origin = _note(f"What the Agent of Run {run.number} left for the next one.")
            self.reading.show_passages([origin, Passage(Style.PROSE, run.handoff.strip())])
            self.show_body()
        else:
            self.say("There is no handoff: the notes that an Agent leaves for the next Run.")


class PromptTab(_ReadingTab):
    title = "Prompt"

    def show_job(self, job: JobDetail) -> None:
        passages = [Passage(Style.PROSE, job.prompt.strip())]
        if job.notes:
            passages.append(Passage(Style.HEADING, "Notes"))
            passages += [Passage(Style.PROSE, note) for note in job.notes]
        if job.attachments:
            passages.append(Passage(Style.HEADING, "Attached"))
            passages += [Passage(Style.NOTE, each.name) for each in job.attachments]
        passages += [Passage(Style.HEADING, "Options"), *map(_note, _options(job))]
        self.reading.show_passages(passages)
        self.show_body()


class RunsTab(_ReadingTab):
    title = "Runs"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.chooser = Chooser("What to show")
        self.chooser.activated.connect(self._show_choice)
        self.body.insertLayout(0, row(self.chooser, STRETCH))
        self.setTabOrder(self.chooser, self.reading)

    def forget(self) -> None:
        self.chooser.clear()

    def show_job(self, job: JobDetail) -> None:
        told = [(f"What Run {r.number}’s Agent was told", r.number) for r in reversed(job.runs)]
        self.chooser.offer([("Every Run, and the history", _OVERVIEW), *told])
        self.chooser.setVisible(bool(told))
        self._show_choice()
        self.show_body()

    def _chosen_run(self) -> RunView | None:
        runs = self.job.runs if self.job else ()
        return next((run for run in runs if run.number == self.chooser.currentData()), None)

    def _show_choice(self) -> None:
        if run := self._chosen_run():
            self.context.background.run(lambda: (run.id, _briefing(run)), self._show_briefing)
        elif self.job:
            self.reading.show_passages(_overview(self.job, self.context.link.snapshot))

    def _show_briefing(self, result: tuple[int, Passage]) -> None:
        if (run := self._chosen_run()) and run.id == result[0]:
            self.reading.show_passages([result[1]])


def _in_full(findings: list[Finding], base: str, is_whole: bool) -> Iterator[Passage]:
    for level, claim, lines in in_full(findings, base, whole_output=is_whole):
        yield Passage(Style.ITEM, claim, LEVEL_TONES[level], MARKS[level])
        yield Passage(Style.OUTPUT, "\n".join(lines), mark=" ")


def _note(text: str) -> Passage:
    return Passage(Style.NOTE, text, Tone.MUTED)


def _briefing(run: RunView) -> Passage:
    try:
        return Passage(Style.PROSE, Path(run.briefing).read_text("utf-8", errors="replace"))
    except FileNotFoundError:
        return _note("Nothing is kept: this Run started no Agent, or its logs have been removed.")


def _overview(job: JobDetail, snapshot: Snapshot) -> Iterator[Passage]:
    yield _note(wording.job_facts(job, job.runs))
    for run in reversed(job.runs):
        tone = Tone.ACCENT if run.cause is Cause.ASKED else wording.OUTCOME_TONES[run.outcome]
        yield Passage(Style.HEADING, wording.run_title(run), tone)
        ended = f"–{when(run.ended_at, snapshot)}" if run.ended_at else ""
        overtook = run.ahead_of and f"Focus put it ahead of #{run.ahead_of}"
        times = when(run.started_at, snapshot) + ended
        yield _note(joined(times, _LAUNCHES[run.launch], wording.cost(run), overtook))
        if run.conversation:
            yield _note(f"It began with {run.conversation.text}.")
        if run.detail:
            yield Passage(Style.NOTE, run.detail.strip())
        yield from (_note(f"{heading}: {names}") for heading, names in by_heading(run.given))
    yield Passage(Style.HEADING, "History")
    for event in reversed(job.history):
        yield Passage(Style.NOTE, joined(when(event.at, snapshot), event.state, event.text))


def _options(job: JobDetail) -> Iterator[str]:
    yield joined(
        f"Account {job.account}", job.driver, job.model, job.effort and f"{job.effort} effort"
    )
    yield joined(
        f"Based on {job.base}",
        job.after and f"after #{job.after}",
        job.plan and "plans first",
        job.manual and "starts only when you say so",
        job.origin and f"added by {job.origin}",
        job.key and f"key {job.key}",
    )
    if job.handover:
        yield f"Handed over with {job.handover.text}"
    yield joined(
        f"{job.ttl:,} of {counted(job.ttl_granted, 'Run')} left",
        f"retries {job.retries}, {job.backoff} from {describe_duration(job.retry_delay_seconds)}",
        job.timeout_seconds and f"timeout {describe_duration(job.timeout_seconds)}",
    )
