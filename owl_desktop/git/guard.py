"""Keeps an Agent's git from moving anything of the user's by accident.

The guard is settings, hooks and a stand-in for `git`, all in a folder of the Run's own and put in
force by environment variables. It applies to this repository only, not to those that tests make.
"""

import os
import sys
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from shlex import join, quote

from owl_desktop.git.repo import HEADS, Repo
from owl_desktop.git.worktree import Worktree, literal
from owl_desktop.system.windows import git_stand_in

_Settings = Iterable[tuple[str, str]]
_NO_PUSH = "owl-lets-no-agent-push::"

_REFERENCE_TRANSACTION = """\
refuse() { echo "Owl: $1" >&2; exit 1; }
updates=$(cat)
[ "$1" = prepared ] && while read -r _ new ref; do
  case $ref in
    "$branch")
      case $new in *[!0]*) ;; *) refuse "$ref must stay." ;; esac
      private=$(withheld_in "$new")
      [ -z "$private" ] || refuse "$private must not be committed. Use git rm --cached." ;;
    refs/bisect/* | refs/rewritten/* | refs/worktree/*) ;;
    refs/*) refuse "you may change only $branch, not $ref." ;;
  esac
done <<END
$updates
END
[ -x "$own" ] || exit 0
printf '%s\\n' "$updates" | "$own" "$@"
"""

# For the commands that change the user's things without asking any hook.
_STAND_IN = """\
place=. skip= verb= words=0 writes=
for word; do
  if [ -n "$verb" ]; then
    case $verb:$word in
      stash:list | stash:show | config:--get* | config:get | config:list) exec "$git" "$@" ;;
      config:-f | config:--file* | config:--blob*) exec "$git" "$@" ;;
      config:--global) [ "$HOME${GIT_CONFIG_GLOBAL-}" -ef "$home" ] || exec "$git" "$@" ;;
      config:--unset* | config:--re*-section) writes=1 ;;
      branch:-[cCmM] | branch:--copy | branch:--move) writes=1 ;;
      remote:add | remote:re* | remote:rm | remote:set-* | remote:prune) writes=1 ;;
      worktree:remove | worktree:prune | worktree:move | reflog:expire | reflog:delete) writes=1 ;;
      config:[!-]*) words=$((words + 1)) ;;
    esac
  elif [ -n "$skip" ]; then
    [ "$skip" = -C ] && place=$word
    skip=
  else
    case $word in
      -C | -c | --git-dir | --work-tree) skip=$word ;;
      -*) ;;
      stash) verb=$word writes=1 ;;
      config | branch | remote | worktree | reflog) verb=$word ;;
      *) exec "$git" "$@" ;;
    esac
  fi
done
[ "$words" -gt 1 ] && writes=1
[ -n "$writes" ] && "$git" -C "$place" config owl.guarded >/dev/null 2>&1 || exec "$git" "$@"
if [ "$verb" = config ]; then
  for word; do
    shift
    case $word in --local | --worktree | --global) ;; *) set -- "$@" "$word" ;; esac
  done
  GIT_CONFIG=$diverted exec "$git" "$@"
fi
echo "Owl: this git $verb would change what belongs to the user, so it is refused." >&2
exit 1
"""


def guard_agent(
    worktree: Worktree,
    folder: Path,
    *,
    branch: str,
    withheld: Collection[str],
    ignored: Collection[str],
    search_path: str,
) -> dict[str, str]:
    """Writes the guard into `folder`, and returns the variables that put it in force."""
    repo = worktree.repo
    (folder / "hooks").mkdir(parents=True)
    _write_hooks(worktree, folder / "hooks", branch, withheld)
    (folder / "excludes").write_bytes(worktree.excludes(ignored))
    settings = {
        "core.hooksPath": (folder / "hooks").as_posix(),
        "core.excludesFile": (folder / "excludes").as_posix(),
        "core.fsmonitor": "false",
        "gc.auto": "0",
        "maintenance.auto": "false",
        "rebase.updateRefs": "false",
    }
    # An explicit push address escapes `pushInsteadOf`.
    addresses = [url for key, url in repo.config.items() if key.endswith(".pushurl")]
    in_submodules_too = [
        *repo.missing_identity.items(),
        ("commit.gpgSign", "false"),  # nobody is there to give a passphrase
        (f"url.{_NO_PUSH}.pushInsteadOf", ""),
        *((f"url.{_NO_PUSH}.insteadOf", url) for url in addresses),
    ]
    return _install(repo, folder, search_path, settings.items(), in_submodules_too)


def guard_steps(repo: Repo, folder: Path, search_path: str) -> dict[str, str]:
    """Only the stand-in, for setup and checks. Installing husky, for one, runs `git config`."""
    return _install(repo, folder, search_path)


def _install(
    repo: Repo,
    folder: Path,
    search_path: str,
    settings: _Settings = (),
    in_submodules_too: _Settings = (),
) -> dict[str, str]:
    (folder / "bin").mkdir(parents=True)
    diverted = (folder / "diverted.config").as_posix()  # takes what is set with `git config`
    home = Path(repo.git.env.get("HOME") or Path.home()).as_posix()
    _write_script(folder / "bin/git", _STAND_IN, git=repo.git.program, diverted=diverted, home=home)
    inner, outer = folder / "inner.config", folder / "config"
    _write_config(inner, [("core.longpaths", "true"), *in_submodules_too])
    own = [("include.path", inner.as_posix()), ("include.path", diverted), ("owl.guarded", "true")]
    _write_config(outer, [*own, *settings])
    common = literal(repo.common.as_posix())
    places = {common: outer, f"{common}/worktrees/*": outer, f"{common}/**/modules/": inner}
    env = {"GIT_CONFIG_COUNT": str(len(places))}
    for index, (place, config) in enumerate(places.items()):
        env[f"GIT_CONFIG_KEY_{index}"] = f"includeIf.gitdir:{place}.path"
        env[f"GIT_CONFIG_VALUE_{index}"] = config.as_posix()
    if sys.platform == "win32":
        env |= git_stand_in.install(folder / "bin/git", repo.git.program)
    path = os.pathsep.join([str(folder / "bin"), search_path])
    return env | {"PATH": path, "GIT_EDITOR": "true", "GIT_TERMINAL_PROMPT": "0"}


def _write_hooks(worktree: Worktree, hooks: Path, branch: str, withheld: Collection[str]) -> None:
    own = worktree.repo.path_setting("core.hookspath", worktree.path)
    own = own or worktree.repo.common / "hooks"
    for hook in own.iterdir() if own.is_dir() else ():
        if "." not in hook.name and hook.is_file() and os.access(hook, os.X_OK):
            _write_script(hooks / hook.name, 'exec "$own" "$@"\n', own=hook.as_posix())
    git = quote(worktree.repo.git.program)
    listing = f'{git} --literal-pathspecs ls-tree --full-tree --name-only "$1" -- '
    function = f"withheld_in() {{ {listing + join(withheld) if withheld else ':'}; }}\n"
    _write_script(
        hooks / "reference-transaction",
        function + _REFERENCE_TRANSACTION,
        branch=HEADS + branch,
        own=(own / "reference-transaction").as_posix(),
    )


def _write_script(file: Path, body: str, **variables: str) -> None:
    file.write_bytes(os.fsencode(f"#!/bin/sh\n{_assignments(variables)}{body}"))
    file.chmod(0o700)


def _assignments(variables: Mapping[str, str]) -> str:
    return "".join(f"{name}={quote(value)}\n" for name, value in variables.items())


def _write_config(file: Path, settings: _Settings) -> None:
    file.write_bytes(os.fsencode("".join(_config_entry(*pair) for pair in settings)))


def _config_entry(key: str, value: str) -> str:
    section, _, name = key.rpartition(".")
    section, _, subsection = section.partition(".")
    header = f'{section} "{subsection}"' if subsection else section
    escaped = value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return f'[{header}]\n{name} = "{escaped}"\n'
