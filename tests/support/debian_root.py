"""A minimal Debian in a folder. Making and entering one both need root."""

import shlex
import shutil
import subprocess
from pathlib import Path
from typing import NamedTuple

# Mounts exist only inside, so the folder is always safe to delete, and no process stays behind.
_PRIVATE = ["unshare", "--mount", "--pid", "--kill-child"]
_ENV = {
    "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
    "HOME": "/root",
    "LANG": "C.UTF-8",
    "DEBIAN_FRONTEND": "noninteractive",
}


class DebianRoot(NamedTuple):
    folder: Path

    def create(self, release):
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        bootstrap = ["debootstrap", "--variant=minbase", release, self.folder]
        subprocess.run([*_PRIVATE, *bootstrap], stdout=subprocess.DEVNULL, check=True)

    def command(self, *argv, env=None, shared=None, network=False):
        """The arguments that run a program inside. `shared` maps folders inside to real ones."""
        steps = [] if network else [["ip", "link", "set", "lo", "up"]]
        steps.append(["mount", "-t", "proc", "proc", self.folder / "proc"])
        steps.append(["mount", "-t", "tmpfs", "tmpfs", self.folder / "tmp"])
        for inside, outside in (shared or {}).items():
            steps.append(["mount", "--mkdir", "--bind", outside, f"{self.folder}{inside}"])
        variables = [f"{name}={value}" for name, value in (_ENV | (env or {})).items()]
        steps.append(["chroot", self.folder, "env", "-i", *variables, *argv])
        # The shell stays as the first process, to reap orphans.
        script = " && ".join(shlex.join(map(str, step)) for step in steps) + "; exit"
        return [*_PRIVATE, *([] if network else ["--net"]), "sh", "-c", script]

    def run(self, *argv, **options):
        """Returns what the program printed, once it has succeeded."""
        done = subprocess.run(self.command(*argv, **options), capture_output=True, text=True)
        assert done.returncode == 0, f"{argv} failed:\n{done.stdout}{done.stderr}"
        return done.stdout
