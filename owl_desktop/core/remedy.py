"""What the user can do about a reason or an error, as data. `remedies` makes each kind."""

from enum import StrEnum

from owl_desktop.core.quoting import command_line
from owl_desktop.core.record import Record


class RemedyCode(StrEnum):
    OPEN_APP = "open_app"
    QUIT_APP = "quit_app"
    ASK = "ask"
    RESUME = "resume"
    START_SHIFT = "start_shift"
    CHANGE_SETTING = "change_setting"
    ADD_ACCOUNT = "add_account"
    EDIT_ACCOUNT = "edit_account"
    CHECK_ACCOUNT = "check_account"
    SIGN_IN = "sign_in"
    ADD_PROJECT = "add_project"
    EDIT_PROJECT = "edit_project"
    TRY_PROJECT = "try_project"
    LIST_JOBS = "list_jobs"
    LIST_RULES = "list_rules"
    REVIEW_JOBS = "review_jobs"
    SHOW_JOB = "show_job"
    START_JOB = "start_job"
    STOP_JOB = "stop_job"
    END_FROZEN_RUN = "end_frozen_run"
    CHECK_JOB = "check_job"
    EXTEND_JOB = "extend_job"
    RETRY_JOB = "retry_job"
    RESTORE_JOB = "restore_job"
    REOPEN_JOBS = "reopen_jobs"
    DETACH_JOB = "detach_job"
    EDIT_JOB = "edit_job"
    QUEUE_JOB = "queue_job"


class Remedy(Record, frozen=True):
    """The CLI prints the command. The window puts the label on a button that acts on the code."""

    code: RemedyCode
    label: str
    command: tuple[str, ...]  # a word in capitals stands for a value that only the user knows
    job_id: int | None = None
    account: str | None = None
    project: str | None = None
    field: str | None = None  # the setting, or the option of the Account or Project, to change

    def __str__(self) -> str:
        return f"{self.label}: {command_line(self.command)}"
