"""Turns a command into the one string that Windows takes, so that its arguments stay text."""

import errno
import re
import shutil
from pathlib import Path
from subprocess import list2cmdline

from owl_desktop.system.environment import shell_argv

# The last line of the batch file that npm writes for each program.
_NPM_TARGET = re.compile(r'"%dp0%\\([^"]+)"\s+%\*\s*\Z')
_NOT_TEXT_IN_A_BATCH_FILE = re.compile(r'["%!\r\n]')


def command_line(command: list[str] | str, cwd: str, search_path: str) -> str:
    """Raises OSError if there is no such program, or it cannot be given these arguments."""
    if isinstance(command, str):
        command = shell_argv(command)
    *shell, line = command
    if command == shell_argv(line):  # cmd.exe would not undo the usual quoting of its line
        return f'{list2cmdline(shell)} "{line}"'
    program, arguments = _find(command[0], cwd, search_path), command[1:]
    if program.suffix.lower() not in (".cmd", ".bat"):
        return list2cmdline([str(program), *arguments])
    if target := _behind_npm_shim(program, cwd, search_path):
        return list2cmdline([*map(str, target), *arguments])
    if any(_NOT_TEXT_IN_A_BATCH_FILE.search(each) for each in arguments):
        reason = 'a batch file cannot be given ", %, ! or a line break; name the .exe instead'
        raise OSError(errno.EINVAL, reason)
    return command_line(" ".join(map(_in_quotes, [str(program), *arguments])), cwd, search_path)


def _in_quotes(argument: str) -> str:
    backslashes = len(argument) - len(argument.rstrip("\\"))  # which would escape the quote
    return '"' + argument + "\\" * backslashes + '"'


def _find(name: str, cwd: str, search_path: str) -> Path:
    """Windows itself would search Owl's PATH, not the command's, and for .exe files only."""
    if Path(name).name != name:
        search_path, name = str(Path(cwd, name).parent), Path(name).name
    if not (found := shutil.which(name, path=search_path)):
        raise FileNotFoundError(errno.ENOENT, "No such file or directory")
    return Path(found).absolute()


def _behind_npm_shim(shim: Path, cwd: str, search_path: str) -> list[Path]:
    """What the batch file would run. Running that directly keeps cmd.exe from the arguments."""
    text = shim.read_text("utf-8", errors="replace")
    if not (found := _NPM_TARGET.search(text)):
        return []
    target = shim.parent.joinpath(*found[1].split("\\"))
    if target.suffix.lower() == ".exe":
        return [target]
    if "node.exe" not in text:
        return []
    beside = shim.with_name("node.exe")
    return [beside if beside.exists() else _find("node", cwd, search_path), target]
