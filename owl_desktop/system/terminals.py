"""Starts a program of the user's that outlives Owl, in a terminal of its own if it needs one."""

import shlex
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

from owl_desktop.core.errors import OwlError
from owl_desktop.system.bundle import inherited
from owl_desktop.system.environment import allowed, find_program

# What comes before the command. Each starts in the folder that it was started in.
_TERMINALS = {
    "xdg-terminal-exec": (),
    "x-terminal-emulator": ("-e",),
    "ptyxis": ("--",),
    "gnome-terminal": ("--",),
    "kgx": ("--",),
    "konsole": ("-e",),
    "xfce4-terminal": ("-x",),
    "mate-terminal": ("-x",),
    "ghostty": ("-e",),
    "kitty": (),
    "alacritty": ("-e",),
    "wezterm": ("start", "--"),
    "foot": (),
    "xterm": ("-e",),
}
# Some terminals ask a server for the window, which starts it in the home folder.
_IN_FOLDER = ("/bin/sh", "-c", 'cd "$0" && exec "$@"')
_FAILS_WITHIN_SECONDS = 0.5


def start(argv: Sequence[str], folder: str, *, console: bool = False) -> None:
    """Returns once the program has started. Refuses if it fails at once, as with no display."""
    name, env = Path(argv[0]).name, inherited() | {"PATH": allowed()["PATH"]}
    try:
        process = _spawn(list(argv), folder, env, console)
    except OSError as error:
        raise OwlError(f"Owl cannot start {name}: {error.strerror or error}.") from error
    try:
        status = process.wait(_FAILS_WITHIN_SECONDS)
    except subprocess.TimeoutExpired:
        threading.Thread(target=process.wait, name="reaper", daemon=True).start()
        return
    if status:
        raise OwlError(f"{name} ended at once, with exit status {status}.")


if sys.platform == "win32":

    def _spawn(
        argv: list[str], folder: str, env: dict[str, str], console: bool
    ) -> subprocess.Popen[bytes]:
        from owl_desktop.system.windows.command_line import launch

        line, whole_env = launch(argv, folder, env)
        # Or a batch file such as code.cmd could run a program that an Agent left in the folder.
        whole_env = {**whole_env, "NoDefaultCurrentDirectoryInExePath": "1"}
        flags = subprocess.CREATE_NEW_CONSOLE if console else subprocess.CREATE_NO_WINDOW
        return subprocess.Popen(line, cwd=folder, env=whole_env, creationflags=flags)

else:

    def _spawn(
        argv: list[str], folder: str, env: dict[str, str], console: bool
    ) -> subprocess.Popen[bytes]:
        nothing = subprocess.DEVNULL
        return subprocess.Popen(
            argv,
            cwd=folder,
            env=env,
            stdin=nothing,
            stdout=nothing,
            stderr=nothing,
            start_new_session=True,
        )


def start_in_terminal(argv: Sequence[str], folder: str, platform: str = sys.platform) -> None:
    """With no `argv`, it starts the user's shell."""
    env = inherited()
    if platform == "win32":
        shell = find_program("pwsh") or find_program("powershell") or env.get("COMSPEC", "cmd.exe")
        start(argv or [str(shell)], folder, console=True)
    elif platform == "darwin":
        opener = str(find_program("open") or "/usr/bin/open")
        start([opener, "-a", "Terminal", _script(argv, folder) if argv else folder], folder)
    else:
        command = argv or [env.get("SHELL") or "/bin/sh"]
        start([*_terminal(env.get("TERMINAL")), *_IN_FOLDER, folder, *command], folder)


def _terminal(chosen: str | None) -> list[str]:
    for name in filter(None, [chosen, *_TERMINALS]):
        if program := find_program(name):
            return [str(program), *_TERMINALS.get(program.name, ("-e",))]
    raise OwlError("Owl found no terminal program. Name yours in the variable TERMINAL.")


def _script(argv: Sequence[str], folder: str) -> str:
    """The Terminal of macOS takes no command, but it runs a file. This one deletes itself."""
    text = f'#!/bin/sh\nrm -f "$0"\ncd {shlex.quote(folder)} && exec {shlex.join(argv)}\n'
    with tempfile.NamedTemporaryFile("w", suffix=".command", delete=False) as file:
        file.write(text)
    Path(file.name).chmod(0o700)
    return file.name
