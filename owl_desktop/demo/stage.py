"""The folder that holds a demo: an Owl home, the sample repository, and the players' cues."""

import shlex
import sys
from pathlib import Path
from typing import NamedTuple

from owl_desktop.system.bundle import owl_argv
from owl_desktop.system.paths import Paths, resource

_GIT_CONFIG = """\
[user]
name = Owl demo
email = demo@owl.invalid
[core]
excludesFile =
attributesFile =
"""


class Stage(NamedTuple):
    folder: Path

    @property
    def paths(self) -> Paths:
        return Paths.under(self.folder / "home")

    @property
    def repository(self) -> Path:
        return self.folder / "pantry"

    @property
    def git_env(self) -> dict[str, str]:
        """Puts the demo's git settings in the place of the user's."""
        return {"GIT_CONFIG_GLOBAL": str(self.folder / "gitconfig"), "GIT_CONFIG_NOSYSTEM": "1"}

    def midway_cue(self, job_id: int) -> Path:
        """The Agent makes this file, and waits until the user's visit is over and it is gone."""
        return self.folder / f"job-{job_id}-is-midway"

    def build(self) -> None:
        from owl_desktop.git.runner import git_at  # the scripted Agent starts sooner without it

        Path(self.git_env["GIT_CONFIG_GLOBAL"]).write_text(_GIT_CONFIG, encoding="utf-8")
        copy_files(resource("demo", "pantry"), self.repository)
        git = git_at(self.repository).with_env(**self.git_env)
        git("init", "--initial-branch=main")
        git("add", "--all")
        git("commit", "--message=Scale recipes and show them")


def copy_files(source: Path, target: Path) -> list[str]:
    """Copies contents alone, since an installed Owl's files may be read-only. Returns the names."""
    files = [file for file in sorted(source.rglob("*")) if file.suffix in (".py", ".md")]
    names = [file.relative_to(source).as_posix() for file in files]
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes((source / name).read_bytes())
    return names


def owl_command(*arguments: str | Path) -> str:
    """A shell line that runs this very Owl."""
    words = [*owl_argv(), *map(str, arguments)]
    # cmd.exe reads & and ^ in a path as its own unless they are in quotes.
    return " ".join(f'"{word}"' for word in words) if sys.platform == "win32" else shlex.join(words)
