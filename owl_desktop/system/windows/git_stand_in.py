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
from collections.abc import Sequence
from pathlib import Path

from owl_desktop.system.bundle import inherited

FLAG = "--git-stand-in"  # starts this module in a packaged Owl
_COMMAND = "OWL_GIT_COMMAND"
_NOT_PATHS = "MSYS2_ARG_CONV_EXCL"


def install(script: Path, real_git: str) -> dict[str, str]:
    """Makes `git.exe` beside the script. Returns the variables that the guard needs besides."""
    from distlib.scripts import ScriptMaker

    script.with_suffix(".path").write_bytes(os.fsencode(real_git))
    if getattr(sys, "frozen", False):
        program, arguments = "owl.exe", [FLAG]
    else:
        program, arguments = "python.exe", ["-E", "-P", "-m", __name__]
    maker = ScriptMaker(None, str(script.parent))
    maker.executable = f'"{Path(sys.executable).with_name(program)}"'  # the one with a console
    maker.variants = {""}
    maker.make(f"{script.name} = {__name__}:main", {"interpreter_args": arguments})
    return {}


def main(program: str, *words: str) -> int:
    """Runs git as `program`, the `git.exe` of a guard, was asked to. Returns its status."""
    script = Path(program).with_suffix("")
    git = os.fsdecode(script.with_suffix(".path").read_bytes())
    # The shell is slow to start, and can only object to a command that the script names.
    is_named = not set(words).isdisjoint(re.findall(r"\w[\w-]*", os.fsdecode(script.read_bytes())))
    try:
        if is_named:
            return _run_script(script, words, _shell_of(git))
        return subprocess.call([git, *words], env=inherited(), close_fds=False)
    except OSError as error:
        print(f"Owl: cannot run {git} or its sh.exe: {error.strerror}.", file=sys.stderr)
        return 1


def _run_script(script: Path, words: Sequence[str], shell: Path) -> int:
    env = {"HOME": str(Path.home()), **inherited()}
    if shell.is_absolute():  # the script's other programs are there too
        env["PATH"] = f"{env.get('PATH', '')};{shell.parent}"
    # The shell would expand quotes, braces and stars on its command line, but not in a variable.
    source = shlex.join([".", script.as_posix()])
    env[_COMMAND] = f"unset {_COMMAND}; set -- {shlex.join(words)}; {source}"
    # It would also hand git a Windows path for each word that looks like a POSIX one.
    if kept := [word.partition(";")[0] for word in words if "/" in word]:
        env[_NOT_PATHS] = ";".join(filter(None, [*kept, env.get(_NOT_PATHS)]))
    return subprocess.call([shell, "-c", f'eval "${_COMMAND}"'], env=env, close_fds=False)


def _shell_of(git: str) -> Path:
    """The installer puts only git on the PATH. Git's programs are in mingw64/libexec/git-core."""
    answer = subprocess.run(
        [git, "--exec-path"], stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    shell = Path(os.fsdecode(answer.stdout).strip()).parent.parent.parent / "usr/bin/sh.exe"
    return shell if shell.is_absolute() and shell.is_file() else Path("sh")


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
