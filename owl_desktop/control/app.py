"""Commands on Owl as a whole."""

from datetime import datetime

from owl_desktop.control.accounts import AccountView
from owl_desktop.control.command import Command, Done, Query
from owl_desktop.control.jobs import JobView
from owl_desktop.core.jobs import JobState
from owl_desktop.core.record import Record
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.text import counted


class ShiftView(Record, frozen=True):
    account: str | None
    until: datetime
    until_empty: bool


class Status(Record, frozen=True, kw_only=True):
    running: bool
    paused: bool
    idle: bool | None
    on_power: bool
    activity: str  # waiting, working, frozen or paused
    headline: str
    problems: tuple[str, ...]  # such as a broken config.toml
    shifts: tuple[ShiftView, ...]
    counts: dict[JobState, int]  # of the unfinished Jobs, whatever the limit
    backlog: int  # how many of the pending ones are manual
    jobs: tuple[JobView, ...]  # active, queued, in the Backlog, in review, blocked, exhausted
    accounts: tuple[AccountView, ...]
    remedy: Remedy | None = None  # for the headline


class GetStatus(Query[Status], frozen=True):
    limit: int | None = None  # for each of the groups in `Status.jobs`


class Pause(Command[Done], frozen=True):
    pass


class Resume(Command[Done], frozen=True):
    pass


class StartShift(Command[ShiftView], frozen=True, kw_only=True):
    seconds: float = 3600
    account: str | None = None
    until_empty: bool = False


class StopShift(Command[Done], frozen=True):
    account: str | None = None  # None stops every Shift


class Quit(Query[int], frozen=True):
    """Answered with the app's process id, before the app shuts down."""

    needs_app = True


class ShowWindow(Query[None], frozen=True):
    needs_app = True


class SettingView(Record, frozen=True, kw_only=True):
    key: str
    value: str | int | bool
    default: str | int | bool
    about: str
    choices: tuple[str, ...]
    remark: str = ""  # what keeps the value from having its whole effect
    remedy: Remedy | None = None


class ListSettings(Query[tuple[SettingView, ...]], frozen=True):
    pass


class GetSetting(Query[SettingView], frozen=True):
    key: str


class SetSetting(Command[SettingView], frozen=True):
    key: str
    value: str


class LostTime(Record, frozen=True):
    kind: str  # asleep, closed, paused or on_battery
    began_at: datetime
    ended_at: datetime
    text: str  # such as "asleep 23:12–07:40"


class AccountUse(Record, frozen=True, kw_only=True):
    account: str
    runs: int
    worked_seconds: float
    five_hour_percent: float
    weekly_percent: float
    usd: float


class ReviewUse(Record, frozen=True, kw_only=True):
    """The part of an Account's use that reviewing took: second opinions, and Runs that mend."""

    account: str
    reviews: int
    mends: int
    worked_seconds: float
    five_hour_percent: float
    weekly_percent: float
    usd: float

    @property
    def work(self) -> str:
        """For people."""
        counts = {"second opinion": self.reviews, "mending Run": self.mends}
        return " and ".join(counted(count, noun) for noun, count in counts.items() if count)


# The states that a report counts, in its order.
REPORT_WORDS = {
    JobState.REVIEW: "to review",
    JobState.BLOCKED: "blocked",
    JobState.EXHAUSTED: "exhausted",
    JobState.DONE: "done",
}


class Report(Record, frozen=True, kw_only=True):
    """The Jobs listed reached their state since `since`, and are still in it."""

    since: datetime
    headline: str  # such as "3 ready, 1 blocked, 1 exhausted"
    counts: dict[JobState, int]  # of the four lists below, without those that are empty
    review: tuple[JobView, ...]
    blocked: tuple[JobView, ...]
    exhausted: tuple[JobView, ...]
    done: tuple[JobView, ...]
    waiting: int
    waiting_because: str
    runs: dict[str, int]  # by outcome
    accounts: tuple[AccountUse, ...]
    lost_time: tuple[LostTime, ...]
    remedy: Remedy | None = None  # for `waiting_because`
    reviewing: tuple[ReviewUse, ...] = ()  # it is counted in `accounts` too
    sent_back: tuple[JobView, ...] = ()  # by a reviewer, and still queued; always listed


class GetReport(Query[Report], frozen=True):
    seconds: float = 12 * 3600
    list_jobs: bool = True  # or only count them, which stays quick however many there are


class Finding(Record, frozen=True, kw_only=True):
    subject: str
    level: str  # ok, warning or problem
    text: str  # what was found and, unless all is well, the fix
    remedy: Remedy | None = None


class RunDoctor(Query[tuple[Finding, ...]], frozen=True):
    pass


class Collected(Record, frozen=True, kw_only=True):
    worktrees: int
    logs: int
    expired: int  # finished Jobs whose hidden refs were deleted
    problems: tuple[str, ...]
    pruned: int = 0  # worktrees whose folders were gone, and that git has now forgotten
    branches: int = 0
    staying: tuple[int, ...] = ()  # accepted Jobs whose worktrees await the user's word

    @property
    def summary(self) -> str:
        removed = {
            counted(self.worktrees, "worktree"): self.worktrees,
            f"git's record of {counted(self.pruned, 'deleted worktree')}": self.pruned,
            f"{self.branches:,} merged branch{'es' * (self.branches > 1)}": self.branches,
            f"the logs of {counted(self.logs, 'Job')}": self.logs,
            f"the hidden refs of {counted(self.expired, 'Job')}": self.expired,
        }
        listed = ", ".join(words for words, number in removed.items() if number)
        done = f"Removed {listed}." if listed else "There was nothing to remove."
        if jobs := ", ".join(f"#{job_id}" for job_id in self.staying):
            return f"{done} Worktrees with too much to keep stay until you remove them: {jobs}."
        return done


class CollectGarbage(Query[Collected], frozen=True):
    branches: bool = False  # also delete the branches of accepted Jobs that are merged


class Notice(Record, frozen=True, kw_only=True):
    """Something that the user should hear of. `notify_command` gets it as JSON."""

    kind: str  # blocked, exhausted, sign_in, account, project, disk or summary
    title: str
    body: str
    job_id: int | None = None
    account: str | None = None
    question: bool = False  # the Job is blocked until its Agent's question is answered
