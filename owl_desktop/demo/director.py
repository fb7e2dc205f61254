"""Takes the demo through its script, and tells what Owl really did."""

import time
from collections.abc import Callable
from enum import StrEnum

from owl_desktop.control.accounts import AccountOptions, AddAccount
from owl_desktop.control.app import SetSetting
from owl_desktop.control.jobs import AddJob, JobDetail, JobOptions, ListJobs, RunView, ShowJob
from owl_desktop.control.landing import LandJobs
from owl_desktop.control.projects import AddProject, ProjectOptions
from owl_desktop.core.errors import OwlError
from owl_desktop.core.evidence.findings import Code
from owl_desktop.core.jobs import IN_QUEUE, JobState
from owl_desktop.core.runs import Cause
from owl_desktop.core.text import counted, name_jobs
from owl_desktop.demo.sample_tests import REPORT
from owl_desktop.demo.script import STORIES, Scene, Story, Visit
from owl_desktop.demo.stage import Stage, owl_command
from owl_desktop.demo.user import ScriptedUser
from owl_desktop.service.client import Client

ENDED_EARLY = "The demo was ended before its last Job."

_ACCOUNT = "scripted"
_SETTINGS = {
    "idle_after": "1s",
    "retry_delay": "0s",
    "keep_awake": "false",
    "min_free_disk": "20MB",
}
_SHORT_GRACE_SECONDS = 2
_LOOK_SECONDS = 0.05
_PATIENCE_SECONDS = 120
_WHAT_FOLLOWS = {
    JobState.REVIEW: "waits for your review",
    JobState.BLOCKED: "is blocked until you answer",
    JobState.EXHAUSTED: "has no Runs left, so it is exhausted; its work is kept",
}


class Speaker(StrEnum):
    OWL = "Owl"
    USER = "Scripted user"
    AGENT = "Scripted Agent"


Tell = Callable[[Speaker, str], None]


class Director:
    def __init__(self, stage: Stage, user: ScriptedUser, tell: Tell, beat_seconds: float) -> None:
        self._stage = stage
        self._user = user
        self._tell = tell
        self._beat_seconds = beat_seconds
        self._client = Client(stage.paths)
        self._send = self._client.send
        self._rehearsed: list[int] = []
        self._clashing: set[int] = set()

    def play(self) -> None:
        """Raises `OwlError` as soon as a Job leaves the script."""
        jobs = self._set_up()
        self._tell(Speaker.USER, f"queues {counted(len(jobs), 'Job')} and keeps typing.")
        if reason := jobs[0].reason:
            self._tell(Speaker.OWL, f"starts nothing, and says why: “{reason.text}”.")
        time.sleep(2 * self._beat_seconds)
        self._tell(Speaker.USER, "walks away.")
        self._user.walk_away()
        for job, story in zip(jobs, STORIES, strict=True):
            self._follow(job.id, story)

    def land(self) -> None:
        self._tell(Speaker.USER, "runs “owl land”.")
        landed = [job.id for job in self._send(LandJobs()).landed]
        self._tell(Speaker.OWL, f"merges {name_jobs(landed)} into main, and leaves the others.")

    def _set_up(self) -> list[JobDetail]:
        for key, value in _SETTINGS.items():
            self._send(SetSetting(key, value))
        agent = owl_command("demo-agent", self._stage.folder, str(self._beat_seconds))
        self._send(AddAccount(_ACCOUNT, "command", AccountOptions(command=agent)))
        folder, checks = str(self._stage.repository), (owl_command("demo-tests"),)
        project = self._send(
            AddProject(
                ProjectOptions(path=folder, account=_ACCOUNT, checks=checks, junit=(REPORT,))
            )
        )
        return [
            self._send(
                AddJob(prompt=each.prompt, project=project.name, options=JobOptions(ttl=each.ttl))
            )
            for each in STORIES
        ]

    def _follow(self, job_id: int, story: Story) -> None:
        for number, scene in enumerate(story.scenes, 1):
            self._until(job_id, number, "start", lambda _: True)
            self._tell_rehearsal()
            self._tell(Speaker.OWL, f"starts Run {number} of #{job_id}, “{story.prompt}”.")
            if scene.visit:
                self._visit(job_id, number, scene.visit)
            run = self._until(job_id, number, "end", lambda run: run.outcome is not None)
            self._tell_ending(job_id, run, scene)
        # The history, since a user at the window may have decided on the Job already.
        job = self._send(ShowJob(job_id))
        if story.ends not in (event.state for event in job.history):
            raise OwlError(f"#{job_id} should be {story.ends}, and is {job.state}. {job.detail}")
        if job.state is JobState.REVIEW:
            found = next((each for each in job.evidence if each.code is story.finds), None)
            if found is None:
                raise OwlError(f"The evidence on #{job_id} should have had “{story.finds}”.")
            self._tell(Speaker.OWL, f"judges #{job_id} “{job.verdict}”. {found.text}.")
        self._tell(Speaker.OWL, f"#{job_id} {_WHAT_FOLLOWS[story.ends]}.")

    def _tell_rehearsal(self) -> None:
        """Owl rehearses between two Runs, so it is over when the next one starts."""
        jobs = self._send(ListJobs(states=(JobState.REVIEW,)))
        for job in jobs:
            for each in job.evidence:
                if each.code is Code.FAILS_TOGETHER and job.id not in self._clashing:
                    self._clashing.add(job.id)
                    self._tell(Speaker.OWL, f"rehearses, and sets #{job.id} aside. {each.text}.")
        ids = [job.id for job in jobs if any(e.code is Code.PASSES_TOGETHER for e in job.evidence)]
        if len(ids) > 1 and ids != self._rehearsed:
            self._rehearsed = ids
            self._tell(Speaker.OWL, f"rehearses {name_jobs(ids)} on main: they pass together.")

    def _visit(self, job_id: int, number: int, visit: Visit) -> None:
        cue = self._stage.midway_cue(job_id)
        self._until(job_id, number, "get midway", lambda _: cue.exists())
        self._tell(Speaker.USER, "comes back and presses a key.")
        self._user.come_back()
        self._until(job_id, number, "freeze", lambda run: run.frozen)
        self._tell(Speaker.OWL, f"freezes every process of #{job_id}.")
        if visit is Visit.PAST_THE_GRACE:
            grace = self._send(SetSetting("grace", f"{_SHORT_GRACE_SECONDS}s"))
            self._tell(
                Speaker.USER, f"stays past the grace ({grace.value} here, not {grace.default})."
            )
            return
        time.sleep(3 * self._beat_seconds)
        self._tell(Speaker.USER, "walks away again.")
        self._user.walk_away()
        self._until(job_id, number, "thaw", lambda run: not run.frozen)
        self._tell(Speaker.OWL, f"thaws #{job_id}: the same Run carries on.")
        cue.unlink()

    def _tell_ending(self, job_id: int, run: RunView, scene: Scene) -> None:
        if run.cause is not scene.ends:
            raise OwlError(
                f"Run {run.number} of #{job_id} should have ended as “{scene.ends}”, "
                f"and ended as “{run.cause}”. {run.detail}"
            )
        if said := scene.summary or scene.question:
            self._tell(Speaker.AGENT, f"“{said}”")
        if run.cause is Cause.PASSED:
            self._tell(Speaker.OWL, "runs the Project's tests itself: they pass.")
        elif run.cause is Cause.CHECK_FAILED:
            self._tell(
                Speaker.OWL, "runs the tests itself: one fails. The next Run gets its output."
            )
        elif run.cause is Cause.USER_RETURNED:
            self._tell(Speaker.OWL, "interrupts the Run, and saves its work.")

    def _until(
        self, job_id: int, number: int, verb: str, has: Callable[[RunView], bool]
    ) -> RunView:
        """Waits for something to be true of a Run."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            job = self._send(ShowJob(job_id))
            run = job.runs[number - 1] if len(job.runs) >= number else None
            if (run and run.cause is Cause.QUIT) or not self._client.app_is_running():
                raise OwlError(ENDED_EARLY)
            if run and has(run):
                return run
            is_over = run.outcome if run else job.state not in IN_QUEUE
            if is_over or time.monotonic() > deadline:
                why = job.reason.text if job.reason else job.detail
                raise OwlError(f"Run {number} of #{job_id} did not {verb} as scripted. {why}")
            time.sleep(_LOOK_SECONDS)
