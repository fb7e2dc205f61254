"""Where Owl keeps things."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from owl_desktop.system.folders import make_private_folder
from owl_desktop.system.work_folder import work_folder

_PACKAGE = Path(__file__).parent.parent


class Paths(NamedTuple):
    """The folders of one Owl. `OWL_HOME` makes a separate one."""

    config: Path
    data: Path
    logs: Path

    @classmethod
    def under(cls, home: Path) -> "Paths":
        home = home.expanduser().resolve()
        return cls(home, home, home / "logs")

    @classmethod
    def current(cls) -> "Paths":
        home = os.environ.get("OWL_HOME")
        return cls.under(Path(home)) if home else cls.standard()

    @classmethod
    def standard(cls) -> "Paths":
        if sys.platform == "linux":  # importing platformdirs would add a tenth to every command
            state = _xdg("STATE", ".local/state")
            return cls(_xdg("CONFIG", ".config"), _xdg("DATA", ".local/share"), state / "log")
        return cls._of_platform()

    @classmethod
    def _of_platform(cls) -> "Paths":
        from platformdirs import PlatformDirs

        folders = PlatformDirs("owl", appauthor=False)
        return cls(folders.user_config_path, folders.user_data_path, folders.user_log_path)

    @property
    def fingerprint(self) -> str:
        """Tells this Owl from the user's others, in places that they share, such as the keyring."""
        from hashlib import sha256

        return sha256(os.fsencode(os.path.normcase(self.data))).hexdigest()[:16]

    @property
    def config_file(self) -> Path:
        return self.config / "config.toml"

    @property
    def database(self) -> Path:
        return self.data / "owl.db"

    @property
    def lock_file(self) -> Path:
        return self.data / "owl.lock"

    @property
    def pid_file(self) -> Path:
        """Names the app's process. It means something only while the socket listens."""
        return self.data / "owl.pid"

    @property
    def heartbeat_file(self) -> Path:
        """Its time of change is when the app was last known to be running."""
        return self.data / "owl.pulse"

    @property
    def app_log(self) -> Path:
        return self.logs / "owl.log"

    @property
    def work(self) -> Path:
        """Where builds run: the data folder, or one that this makes if that path needs quotes."""
        return work_folder(self.data, self.fingerprint)

    @property
    def worktrees(self) -> Path:
        """Holds the new ones. A Job records where its own is."""
        return self.work / "worktrees"

    @property
    def scratch(self) -> Path:
        return self.work / "scratch"

    @property
    def attachments(self) -> Path:
        return self.data / "attachments"

    @property
    def pasted(self) -> Path:
        """Holds the images that were pasted into a form, which may stay a draft."""
        return self.data / "pasted"

    def account_folder(self, account_id: int) -> Path:
        """Holds an Account's separate login."""
        return self.data / "accounts" / str(account_id)

    def job_logs(self, job_id: int) -> Path:
        return self.logs / "jobs" / str(job_id)

    def run_folder(self, job_id: int, run_number: int) -> Path:
        return self.job_logs(job_id) / f"run-{run_number}"

    def inspection_folder(self, job_id: int | None, inspection_id: int) -> Path:
        parent = self.logs / "inspections" if job_id is None else self.job_logs(job_id)
        return parent / f"inspection-{inspection_id}"

    def agent_log(self, job_id: int, run_number: int) -> Path:
        """Everything that the Agent printed."""
        return self.run_folder(job_id, run_number) / "agent.log"

    def briefing(self, job_id: int, run_number: int) -> Path:
        """Everything that the Agent was told."""
        return self.run_folder(job_id, run_number) / "briefing.md"

    def create(self) -> None:
        """Makes the folders, closed to other users."""
        for folder in self:
            make_private_folder(folder)
            folder.chmod(0o700)


def xdg_home(kind: str, usual: str) -> Path:
    named = Path(os.environ.get(f"XDG_{kind}_HOME", ""))
    return named if named.is_absolute() else Path.home() / usual


def _xdg(kind: str, usual: str) -> Path:
    return xdg_home(kind, usual) / "owl"


def resource(*parts: str) -> Path:
    """A file that ships with Owl: inside the package once built, beside it in a checkout."""
    packaged = _PACKAGE / "resources"
    return (packaged if packaged.is_dir() else _PACKAGE.parent / "resources").joinpath(*parts)
