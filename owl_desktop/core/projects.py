"""A Project as the user set it up, and what Owl has learned about it since."""

from enum import StrEnum

from owl_desktop.core.record import Record

SETUP_FAILURES_THAT_HOLD = 2


class Delivery(StrEnum):
    """What accepting a Job does with its branch."""

    KEEP = "keep"
    MERGE = "merge"
    PULL_REQUEST = "pr"


class Sandbox(Record, frozen=True, kw_only=True):
    enabled: bool = True
    hosts: tuple[str, ...] = ()
    writable: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()


class Project(Record, frozen=True, kw_only=True):
    id: int
    name: str
    path: str
    account_id: int
    base: str
    checks: tuple[str, ...] = ()
    setup: tuple[str, ...] = ()
    copy: tuple[str, ...] = ()  # globs of untracked files, relative to `path`
    env: dict[str, str] = {}
    sandbox: Sandbox = Sandbox()
    max_parallel: int = 1
    delivery: Delivery = Delivery.MERGE  # the one that the review offers first
    removed: bool = False  # the record stays, since finished Jobs name it


class ProjectStatus(Record, frozen=True, kw_only=True):
    problem: str | None = None  # why the repository cannot be used, and the fix
    setup_failed_for: tuple[int, ...] = ()  # the Jobs in a row whose setup failed
    setup_failure: str = ""

    @property
    def held(self) -> bool:
        return len(self.setup_failed_for) >= SETUP_FAILURES_THAT_HOLD
