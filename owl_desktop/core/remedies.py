"""Makes each kind of `Remedy`, so that a command is spelled in one place."""

from collections.abc import Sequence

from owl_desktop.core.accounts import Account, SignIn
from owl_desktop.core.remedy import Remedy, RemedyCode

OPEN_APP = Remedy(RemedyCode.OPEN_APP, "Open Owl", ("owl",))
QUIT_APP = Remedy(RemedyCode.QUIT_APP, "Quit Owl", ("owl", "quit"))
RESUME = Remedy(RemedyCode.RESUME, "Resume", ("owl", "resume"))
START_SHIFT = Remedy(RemedyCode.START_SHIFT, "Start a Shift", ("owl", "shift", "start"))
ASK = Remedy(RemedyCode.ASK, "Answer them", ("owl", "goodnight", "--ask"))
LIST_JOBS = Remedy(RemedyCode.LIST_JOBS, "List the Jobs", ("owl", "jobs", "list"))
LIST_RULES = Remedy(RemedyCode.LIST_RULES, "List the rules", ("owl", "rule", "list"))
ADD_ACCOUNT = Remedy(
    RemedyCode.ADD_ACCOUNT,
    "Add an Account",
    ("owl", "account", "add", "NAME", "--driver", "DRIVER"),
)
ADD_PROJECT = Remedy(
    RemedyCode.ADD_PROJECT, "Add a Project", ("owl", "project", "add", "PATH", "--account", "NAME")
)


def shift_for(hours: int) -> Remedy:
    """A Shift that ends with the queue, or after that long."""
    command = (*START_SHIFT.command, "--for", f"{hours}h", "--until-empty")
    return Remedy(RemedyCode.START_SHIFT, "Start a Shift", command)


def change_setting(key: str, value: str) -> Remedy:
    command = ("owl", "config", "set", key, value)
    return Remedy(RemedyCode.CHANGE_SETTING, "Change the setting", command, field=key)


def is_for_morning_ceiling(remedy: Remedy | None) -> bool:
    """Whether it is that lower ceiling, and not the Account's own, that holds the work."""
    return remedy is not None and remedy.field == "morning_ceiling"


def edit_account(name: str, field: str, *flags: str, label: str = "Edit the Account") -> Remedy:
    command = ("owl", "account", "set", name, *flags)
    return Remedy(RemedyCode.EDIT_ACCOUNT, label, command, account=name, field=field)


def check_account(name: str) -> Remedy:
    command = ("owl", "account", "check", name)
    return Remedy(RemedyCode.CHECK_ACCOUNT, "Check it again", command, account=name)


def sign_in(account: Account) -> Remedy | None:
    """Only an Account with a login can log in. One that runs a command signs in by itself."""
    name = account.name
    if account.sign_in is SignIn.TOKEN:
        return edit_account(name, "secret", "--token-stdin", label="Store a new token")
    if account.sign_in is SignIn.API_KEY:
        return edit_account(name, "secret", "--api-key-stdin", label="Store a new API key")
    if account.command:
        return None
    return Remedy(RemedyCode.SIGN_IN, "Sign in", ("owl", "account", "login", name), account=name)


def edit_project(name: str, field: str, *flags: str, label: str = "Edit the Project") -> Remedy:
    command = ("owl", "project", "set", name, *flags)
    return Remedy(RemedyCode.EDIT_PROJECT, label, command, project=name, field=field)


def try_project(name: str) -> Remedy:
    command = ("owl", "project", "try", name)
    return Remedy(RemedyCode.TRY_PROJECT, "Try it again", command, project=name)


def review_jobs(project: str) -> Remedy:
    command = ("owl", "jobs", "list", "--state", "review", "--project", project)
    return Remedy(RemedyCode.REVIEW_JOBS, "Review them", command, project=project)


def show_job(job_id: int) -> Remedy:
    return _on_job(RemedyCode.SHOW_JOB, f"Show #{job_id}", ("jobs", "show"), job_id)


def start_job(job_id: int) -> Remedy:
    return _on_job(RemedyCode.START_JOB, "Start now", ("start",), job_id)


def stop_job(job_id: int) -> Remedy:
    return _on_job(RemedyCode.STOP_JOB, f"Stop #{job_id}", ("stop",), job_id)


def return_to_review(job_id: int) -> Remedy:
    return _on_job(RemedyCode.STOP_JOB, "Return it to review", ("stop",), job_id)


def end_frozen_run(job_id: int) -> Remedy:
    """`job_id` is the Job to start in its place."""
    label = f"End it and start #{job_id}"
    return _on_job(RemedyCode.END_FROZEN_RUN, label, ("start",), job_id, "--end-frozen")


def check_job(job_id: int) -> Remedy:
    return _on_job(RemedyCode.CHECK_JOB, "Check it again", ("jobs", "check"), job_id)


def extend_job(job_id: int) -> Remedy:
    return _on_job(RemedyCode.EXTEND_JOB, "Give it more Runs", ("jobs", "extend"), job_id)


def retry_job(job_id: int) -> Remedy:
    return _on_job(RemedyCode.RETRY_JOB, f"Retry #{job_id}", ("jobs", "retry"), job_id)


def restore_job(job_id: int) -> Remedy:
    return _on_job(RemedyCode.RESTORE_JOB, f"Restore #{job_id}", ("jobs", "restore"), job_id)


def reopen_jobs(ids: Sequence[int], *, unmerge: bool = False) -> Remedy:
    command = ("owl", "jobs", "reopen", *map(str, ids), *(["--unmerge"] if unmerge else []))
    label = "Take them all off" if unmerge else "Only reopen"
    return Remedy(RemedyCode.REOPEN_JOBS, label, command, job_id=ids[0])


def reopening_of(remedy: Remedy) -> tuple[list[int], bool]:
    """The `ids` and `unmerge` that `reopen_jobs` was given."""
    return [int(word) for word in remedy.command if word.isdigit()], "--unmerge" in remedy.command


def detach_job(job_id: int) -> Remedy:
    label = f"Let #{job_id} stand alone"
    return _on_job(RemedyCode.DETACH_JOB, label, ("jobs", "edit"), job_id, "--clear", "after")


def edit_job(job_id: int, field: str, *flags: str) -> Remedy:
    command = ("owl", "jobs", "edit", str(job_id), *flags)
    return Remedy(RemedyCode.EDIT_JOB, f"Edit #{job_id}", command, job_id=job_id, field=field)


def queue_job(job_id: int) -> Remedy:
    return _on_job(RemedyCode.QUEUE_JOB, f"Queue #{job_id}", ("jobs", "edit"), job_id, "--queued")


def _on_job(
    code: RemedyCode, label: str, verb: tuple[str, ...], job_id: int, *flags: str
) -> Remedy:
    return Remedy(code, label, ("owl", *verb, str(job_id), *flags), job_id=job_id)
