"""A project for uv that needs no network, and bubblewraps that can do less than the real one."""

import os
import shutil
import sys
import sysconfig

from tests.support.repositories import write

UV_PROJECT = {
    "pyproject.toml": 'project = {name = "calc", version = "1", requires-python = ">=3.11"}',
    "test_calc.py": "def test_sum(tmp_path): assert 1 + 1 == 2",
    ".gitignore": ".venv\nuv.lock\n__pycache__\n",
}
# It borrows the pytest that runs the tests.
UV_SETUP = (
    f"{shutil.which('uv')} sync --quiet --offline --python {sys.executable} && "
    f"cd .venv/lib/*/site-packages && echo {sysconfig.get_path('purelib')} > borrowed.pth"
)


def files_under(*folders):
    return {path: path.lstat().st_mtime_ns for folder in folders for path in folder.rglob("*")}


def use_bubblewrap_refusing(option, folder, monkeypatch):
    """The real one, except that it fails if given that option. Delete the result to mend it."""
    script = f"""#!/bin/sh
        case " $* " in *" {option} "*) echo "bwrap: Cannot do {option}" >&2; exit 1;; esac
        exec {shutil.which("bwrap")} "$@"
    """
    write(folder, {"bwrap": script})
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    return folder / "bwrap"
