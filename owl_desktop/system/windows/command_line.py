"""Turns a command into the one string that Windows takes, so that its arguments stay text."""

import errno
import re
from collections.abc import Mapping
from pathlib import Path
from subprocess import list2cmdline

from owl_desktop.system.environment import shell_argv, which
from owl_desktop.system.windows.shims import Target, behind_shim

_NOT_TEXT_IN_A_BATCH_FILE = re.compile(r'["%!\r\n]')


def command_line(command: list[str] | str, cwd: str, search_path: str) -> str:
    """Raises OSError if there is no such program, or it cannot be given these arguments."""
    return launch(command, cwd, {"PATH": search_path})[0]


def launch(
    command: list[str] | str, cwd: str, env: Mapping[str, str]
) -> tuple[str, Mapping[str, str]]:
    """The command line, and the environment with what a bypassed shim would have added."""
    if isinstance(command, str):
        command = shell_argv(command)
    *shell, line = command
    if command == shell_argv(line):  # cmd.exe would not undo the usual quoting of its line
        return f'{list2cmdline(shell)} "{line}"', env
    program, arguments = _find(command[0], cwd, env), command[1:]
    if _is_batch_file(program) and (target := behind_shim(program)):
        program, arguments = _find(target.program, cwd, env), [*target.arguments, *arguments]
        env = _env_of(target, env)
    if not _is_batch_file(program):
        return list2cmdline([str(program), *arguments]), env
    if any(_NOT_TEXT_IN_A_BATCH_FILE.search(each) for each in arguments):
        reason = 'a batch file cannot be given ", %, ! or a line break; name the .exe instead'
        raise OSError(errno.EINVAL, reason)
    return launch(" ".join(map(_in_quotes, [str(program), *arguments])), cwd, env)


def _is_batch_file(program: Path) -> bool:
    return program.suffix.lower() in (".cmd", ".bat")


def _env_of(target: Target, env: Mapping[str, str]) -> Mapping[str, str]:
    if not target.node_path:
        return env
    folders = filter(None, [target.node_path, env.get("NODE_PATH")])
    return {**env, "NODE_PATH": ";".join(folders)}


def _in_quotes(argument: str) -> str:
    backslashes = len(argument) - len(argument.rstrip("\\"))  # which would escape the quote
    return '"' + argument + "\\" * backslashes + '"'


def _find(name: str, cwd: str, env: Mapping[str, str]) -> Path:
    """Windows itself would search Owl's PATH, not the command's, and for .exe files only."""
    search_path = next((value for key, value in env.items() if key.upper() == "PATH"), "")
    if not (found := which(name if Path(name).name == name else str(Path(cwd, name)), search_path)):
        raise FileNotFoundError(errno.ENOENT, "No such file or directory")
    return found
