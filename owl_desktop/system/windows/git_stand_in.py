"""Puts the guard's stand-in for git, a shell script, in the way of Windows programs too.

cmd and PowerShell pass over a file with no extension. Node.js and Python also pass over a batch
file, and cmd would alter the arguments of one. So Owl writes a `git.exe` beside the script. That
starts this module, which has the shell of Git for Windows run the script.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from owl_desktop.system.bundle import inherited

FLAG = "--git-stand-in"  # starts this module in a packaged Owl
_WORDS = "OWL_GIT_WORDS"
# The shell would expand quotes, braces and stars on its command line, but not in a variable.
_READ_WORDS = f'eval "set -- ${_WORDS}"\nunset {_WORDS}\n. "${{0%.sh}}"\n'


def install(script: Path, real_git: str) -> dict[str, str]:
    """Makes `git.exe` beside the script. Returns the variables that the guard needs besides."""
    script.with_suffix(".path").write_bytes(os.fsencode(real_git))
    script.with_suffix(".sh").write_bytes(_READ_WORDS.encode())
    _write_program(script)
    return {}


def _write_program(script: Path) -> None:
    from distlib.scripts import ScriptMaker

    if getattr(sys, "frozen", False):
        program, arguments = "owl.exe", [FLAG]
    else:
        program, arguments = "python.exe", ["-E", "-P", "-m", __name__]
    maker = ScriptMaker(None, str(script.parent))
    maker.executable = f'"{Path(sys.executable).with_name(program)}"'  # the one with a console
    maker.variants = {""}
    maker.make(f"{script.name} = {__name__}:main", {"interpreter_args": arguments})


def main(program: str, *words: str) -> int:
    """Runs git as `program`, the `git.exe` of a guard, was asked to. Returns its status."""
    script = Path(program).with_suffix("")
    git = os.fsdecode(script.with_suffix(".path").read_bytes())
    mentioned = re.findall(r"[\w-]+", os.fsdecode(script.read_bytes()))
    if set(words).isdisjoint(mentioned):
        return subprocess.call([git, *words], env=inherited())
    env = inherited() | {_WORDS: shlex.join(words)}
    return subprocess.call(["sh", script.with_suffix(".sh").as_posix()], env=env)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
