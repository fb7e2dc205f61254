"""The well-known secrets that an Agent or a sandboxed check may not read."""

import glob
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path

from owl_desktop.agents.driver import Assignment
from owl_desktop.agents.files import tool_folder
from owl_desktop.core.projects import Sandbox
from owl_desktop.system.sandbox.access import existing, real

_IN_HOME = (
    *(".ssh", ".gnupg", ".password-store", ".netrc", ".git-credentials", ".pgpass", ".vault-token"),
    *(".aws", ".azure", ".kube", ".oci", ".docker/config.json"),
    *(".npmrc", ".pypirc", ".cargo/credentials", ".cargo/credentials.toml", ".gem/credentials"),
    *(".terraform.d/credentials.tfrc.json", ".gemini/oauth_creds.json", ".claude.json"),
    *(".bash_history", ".zsh_history"),  # they hold the tokens that people paste
    *(".cache/huggingface/token", ".local/share/uv/credentials"),
    *("AppData/Roaming/gcloud", "AppData/Roaming/GitHub CLI"),
)
_IN_XDG_FOLDERS = {
    ("XDG_CONFIG_HOME", ".config"): ("gcloud", "gh", "glab-cli", "doctl", "git/credentials"),
    ("XDG_DATA_HOME", ".local/share"): ("keyrings", "kwalletd", "opencode/auth.json"),
}
# Not their whole folders, from which the tools run helpers in the sandbox.
_LOGINS = {"claude": (".credentials.json", ".claude.json", "backups"), "codex": ("auth.json",)}


def hidden_paths(assignment: Assignment, env: Mapping[str, str]) -> list[Path]:
    """Those that exist and that the Project has not opened. `env` is the Agent's."""
    found = (*_well_known(assignment.identity.env), *assignment.private)
    return closed_secrets(assignment.project.sandbox, assignment.worktree, env, found)


def closed_secrets(
    sandbox: Sandbox, worktree: Path, env: Mapping[str, str], more: Iterable[Path] = ()
) -> list[Path]:
    """The well-known secrets and `more`, less the worktree and what the Project has opened."""
    secrets = set(existing((*_well_known(env), *more)))
    opened = [real(worktree), *map(real, sandbox.readable)]
    # A writable folder opens a secret that it is in, but not the secrets that are in it.
    writable = map(real, sandbox.writable)
    opened += [folder for folder in writable if any(map(folder.is_relative_to, secrets))]
    return sorted({path for secret in secrets for path in _closed_parts(secret, opened)})


def opened_secrets(assignment: Assignment, env: Mapping[str, str]) -> list[Path]:
    """The well-known secrets, or the parts of them, that `--allow-read` opens."""
    opened = [Path(path).expanduser() for path in assignment.project.sandbox.readable]
    pairs = product(_well_known(env), opened)
    related = [
        pair for pair in pairs if pair[0].is_relative_to(pair[1]) or pair[0] in pair[1].parents
    ]
    return sorted({max(pair, key=lambda path: len(path.parts)) for pair in related})


def _well_known(env: Mapping[str, str]) -> Iterator[Path]:
    home = Path.home()
    yield from (home / name for name in _IN_HOME)
    for (variable, usual), names in _IN_XDG_FOLDERS.items():
        for folder in (home / usual, Path(env.get(variable) or home / usual)):
            yield from (folder / name for name in names)
    for tool, names in _LOGINS.items():
        for folder in (tool_folder({}, tool), tool_folder(env, tool)):
            yield from (folder / name for name in names)


def _closed_parts(secret: Path, opened: Sequence[Path]) -> Iterator[Path]:
    """A tool lets no rule open part of what another hides, so this hides the other parts."""
    if any(map(secret.is_relative_to, opened)):
        return
    if secret.is_dir() and any(path.is_relative_to(secret) for path in opened):
        for child in secret.glob("*"):
            if not child.is_symlink():
                yield from _closed_parts(child, opened)
    else:
        yield secret


def patterns_in(worktree: Path, hidden: Iterable[str]) -> list[str]:
    """Those of the absolute paths and globs that are in the worktree, as in `.gitignore`."""
    tops = {f"{top}/" for top in (worktree.as_posix(), glob.escape(worktree.as_posix()))}
    return [f"/{path.removeprefix(top)}" for path in hidden for top in tops if path.startswith(top)]
