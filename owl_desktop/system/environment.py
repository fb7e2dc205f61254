"""The environment that Owl's children get, and where their programs are."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from owl_desktop.system.bundle import inherited
from owl_desktop.system.login_shell import login_variables

_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
_NETWORK = (
    *(*_PROXIES, *map(str.lower, _PROXIES)),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE"),
    *("CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH", "NIX_SSL_CERT_FILE"),
)
# These lead to the user's keys, so only Owl's own git gets them.
_SSH = ("SSH_AUTH_SOCK", "SSH_AGENT_PID", "GIT_SSH", "GIT_SSH_COMMAND")
# What people set in their shell's start-up files.
_FROM_LOGIN_SHELL = (
    *("PATH", "TZ", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", *_NETWORK),
    *("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"),
    *("CLAUDE_CONFIG_DIR", "CODEX_HOME"),  # where the tools' existing logins are
    *("DEVELOPER_DIR", "SDKROOT"),  # macOS
)
_ALLOWED = {
    *_FROM_LOGIN_SHELL,
    *("HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "TEMP", "TMP"),
    "__CF_USER_TEXT_ENCODING",  # macOS
    # Windows
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "OS", "PSMODULEPATH"),
    *("USERNAME", "USERDOMAIN", "USERPROFILE", "HOMEDRIVE", "HOMEPATH", "COMPUTERNAME"),
    *("APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "ALLUSERSPROFILE", "PUBLIC"),
    *("PROGRAMFILES", "PROGRAMFILES(X86)", "PROGRAMW6432"),
    *("COMMONPROGRAMFILES", "COMMONPROGRAMFILES(X86)", "COMMONPROGRAMW6432"),
    *("NUMBER_OF_PROCESSORS", "PROCESSOR_ARCHITECTURE", "CLAUDE_CODE_GIT_BASH_PATH"),
}
_IN_HOME = (".local/bin", ".npm-global/bin", ".volta/bin", ".bun/bin", ".claude/local")


def allowed() -> dict[str, str]:
    """Only what any program needs, so that no stray key reaches an Agent or a check.

    The first call may wait a few seconds for the login shell.
    """
    own = inherited()
    env = {k: v for k, v in own.items() if k.upper() in _ALLOWED or k.startswith("LC_")}
    # The shell's order holds, or a check would get the system's Python and not the user's.
    login_path = _login_path(own)
    only_owls = [folder for folder in _own_path(own) if folder not in login_path]
    path = _join([*only_owls, *_other_places(own)])
    return {**_from_login_shell(own, _FROM_LOGIN_SHELL), **env, "PATH": path}


def for_own_git() -> dict[str, str]:
    """Owl's environment, with what a fetch or a push would have in a terminal. Not for a Run."""
    own = inherited()
    login = _from_login_shell(own, (*_NETWORK, *_SSH))
    env = login | own | {"PATH": allowed()["PATH"]}
    if _has_the_users_agent(login, own):
        env["SSH_AUTH_SOCK"] = login["SSH_AUTH_SOCK"]
    return env


def _has_the_users_agent(login: dict[str, str], own: dict[str, str]) -> bool:
    """Whether the login shell's SSH agent is a better choice than the one that Owl inherited.

    Desktops set one of their own, which start-up files replace with a password manager's or
    GnuPG's. But one that runs `eval $(ssh-agent)` gives each shell a new agent, with no keys.
    """
    theirs, ours = login.get("SSH_AUTH_SOCK"), own.get("SSH_AUTH_SOCK")
    if not (theirs and ours and os.path.exists(ours)):  # noqa: PTH110 (Path may raise)
        return bool(theirs)
    started_one = login.get("SSH_AGENT_PID") not in (None, own.get("SSH_AGENT_PID"))
    return os.path.exists(theirs) and not started_one  # noqa: PTH110


def find_program(name: str) -> Path | None:
    """Looks on Owl's PATH, and only then where a launch from the desktop would not look."""
    own = inherited()
    name = os.path.expanduser(name)  # noqa: PTH111 (Path would drop a leading ./, or raise)
    return which(name, _join(_own_path(own))) or which(name, _join(_other_places(own)))


def which(name: str, search_path: str) -> Path | None:
    """Finds a program on a PATH. Unlike `shutil.which` on Windows, never in the current folder."""
    if sys.platform == "win32":
        suffixes = os.environ.get("PATHEXT", ".com;.exe;.bat;.cmd").lower().split(";")
        names = [name] if name.lower().endswith(tuple(filter(None, suffixes))) else []
        names = names or [name + suffix for suffix in suffixes if suffix]
        folders = filter(None, search_path.split(";")) if Path(name).name == name else ["."]
        files = (os.path.join(folder, each) for folder in folders for each in names)  # noqa: PTH118
        found = next(filter(os.path.isfile, files), None)
    else:
        found = shutil.which(name, path=search_path)
    return Path(found).absolute() if found else None


def git_program(search_path: str) -> str:
    """The full path of git, or else its name. Windows would look for a name on Owl's own PATH."""
    found = which("git.exe" if sys.platform == "win32" else "git", search_path)
    return found.as_posix() if found else "git"


def shell_argv(line: str) -> list[str]:
    """The arguments that run a line in the system's shell.

    cmd.exe does not undo the usual quoting of an argument list, so on Windows give the line itself
    to a Warden, or to `subprocess` with `shell=True`, if it may hold a double quote.
    """
    if sys.platform == "win32":
        return [os.environ.get("COMSPEC", "cmd.exe"), "/d", "/s", "/c", line]
    return ["/bin/sh", "-c", line]


def _own_path(env: dict[str, str]) -> list[str]:
    return env.get("PATH", os.defpath).split(os.pathsep)


def _login_path(env: dict[str, str]) -> list[str]:
    return _from_login_shell(env, ("PATH",)).get("PATH", "").split(os.pathsep)


def _from_login_shell(env: dict[str, str], names: tuple[str, ...]) -> dict[str, str]:
    answer = login_variables(env, (*_FROM_LOGIN_SHELL, *_SSH))  # so that it is asked only once
    return {name: answer[name] for name in names if name in answer}


def _other_places(env: dict[str, str]) -> list[str]:
    return [*_login_path(env), *(str(place) for place in _usual_places(env) if place.is_dir())]


def _usual_places(env: dict[str, str]) -> list[Path]:
    home = Path.home()
    places = [home / folder for folder in _IN_HOME]
    if sys.platform == "win32":
        return [
            *places,
            Path(env.get("APPDATA", home)) / "npm",
            Path(env.get("PROGRAMFILES", home)) / "Git" / "cmd",
            Path(env.get("PROGRAMFILES", home)) / "nodejs",
            Path(env.get("LOCALAPPDATA", home)) / "Programs" / "Git" / "cmd",
        ]
    nvm = Path(env.get("NVM_DIR") or home / ".nvm")
    places += sorted(nvm.glob("versions/node/v*/bin"), key=_node_version, reverse=True)
    if sys.platform == "darwin":
        return [*places, Path("/opt/homebrew/bin"), Path("/usr/local/bin")]
    return [*places, home / ".linuxbrew/bin", Path("/home/linuxbrew/.linuxbrew/bin")]


def _node_version(folder: Path) -> list[int]:
    return [int(part) for part in folder.parent.name[1:].split(".") if part.isdecimal()]


def _join(folders: Iterable[str]) -> str:
    # A relative entry would run whatever a worktree holds under a common name.
    return os.pathsep.join(dict.fromkeys(each for each in folders if Path(each).is_absolute()))
