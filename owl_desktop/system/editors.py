"""Opens a file at a line in the user's editor. No shell reads a path."""

import re
import shlex
import sys
from pathlib import Path

from owl_desktop.core.errors import OwlError
from owl_desktop.core.text import first_line
from owl_desktop.system import terminals
from owl_desktop.system.bundle import inherited
from owl_desktop.system.environment import find_program
from owl_desktop.system.login_shell import login_variables

_VARIABLES = ("VISUAL", "EDITOR")
_PLACEHOLDER = re.compile(r"\{(file|line|folder)\}")
_JETBRAINS = "idea pycharm webstorm goland clion rider rubymine phpstorm rustrover"
# How each editor is told the line.
_ARGUMENTS = {
    name: arguments
    for names, arguments in {
        "code code-insiders codium cursor windsurf": ("{folder}", "--goto", "{file}:{line}"),
        "zed zeditor subl hx helix": ("{file}:{line}",),
        f"{_JETBRAINS} kate mate": ("--line", "{line}", "{file}"),
        "vi vim nvim gvim mvim nano pico micro kak joe emacs emacsclient": ("+{line}", "{file}"),
        "gedit gnome-text-editor geany bbedit": ("+{line}", "{file}"),
        "notepad++": ("-n{line}", "{file}"),
    }.items()
    for name in names.split()
}
_IN_A_TERMINAL = {"vi", "vim", "nvim", "nano", "pico", "micro", "kak", "joe", "hx", "helix"}
_TERMINAL_OPTIONS = {"-nw", "--no-window-system", "-t", "--tty"}  # of Emacs
_LOOKED_FOR = (
    *("code", "cursor", "codium", "zed", "subl", *_JETBRAINS.split()),
    *("kate", "gnome-text-editor", "gedit", "notepad++", "notepad", "nvim", "vim", "nano", "vi"),
)


def find_within(folder: Path, path: str | None) -> Path | None:
    """The full path of something in a worktree. Refuses a link that leads out of it."""
    if not folder.is_dir():
        raise OwlError(f"The worktree {folder} is gone.")
    if path is None:
        return None
    try:
        is_inside = (folder / path).resolve(strict=True).is_relative_to(folder.resolve())
    except (OSError, ValueError, RuntimeError):
        is_inside = False
    if not is_inside:
        raise OwlError(f"The worktree has no file “{first_line(path)}”.", field="path")
    return folder / path


def open_terminal(folder: str) -> str:
    terminals.start_in_terminal([], folder)
    return f"Opened a terminal in {folder}"


def open_editor(folder: str, file: str | None, line: int | None, setting: str | None) -> str:
    """Without a file, it opens the folder. Returns what it did, in words."""
    program, *options = _editor(setting)
    name = Path(program).stem.lower()
    values = {"file": file or folder, "line": str(max(line or 1, 1)), "folder": folder}
    if not any("{file}" in option for option in options):
        options += _ARGUMENTS.get(name, ["{file}"]) if file else ["{file}"]
    argv = [program, *(_PLACEHOLDER.sub(lambda at: values[at[1]], each) for each in options)]
    is_emacs_in_terminal = name.startswith("emacs") and _TERMINAL_OPTIONS.intersection(options)
    if name in _IN_A_TERMINAL or is_emacs_in_terminal:
        terminals.start_in_terminal(argv, folder)
    else:
        terminals.start(argv, folder)
    return f"Opened {values['file']} in {name}."


def _editor(setting: str | None) -> list[str]:
    """The program's full path, and the options that the user gave it."""
    env = inherited()
    chosen = setting or _named_in(env) or _named_in(login_variables(env, _VARIABLES))
    if not chosen:
        found = next(filter(None, map(find_program, _LOOKED_FOR)), None)
        if found is None:
            raise OwlError("Owl found no editor. Name yours in the setting “editor”.")
        return [str(found)]
    if program := find_program(chosen):  # its path may hold spaces
        return [str(program)]
    name, *options = _words(chosen) or [chosen]
    if (program := find_program(name)) is None:
        raise OwlError(
            f"Owl cannot find the editor “{first_line(name)}”. Name one in the setting “editor”."
        )
    return [str(program), *options]


def _named_in(env: dict[str, str]) -> str | None:
    return next(filter(None, (env.get(name, "").strip() for name in _VARIABLES)), None)


def _words(command: str) -> list[str]:
    try:
        return shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError as error:
        raise OwlError(f"Owl cannot read the editor “{first_line(command)}”: {error}.") from None
