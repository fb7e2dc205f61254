"""Keeps an Agent's git from moving anything of the user's by accident.

The guard is settings, hooks and a stand-in for `git`, all in a folder of the Run's own and put in
force by environment variables. It applies to this repository only, not to those that tests make.
"""

import os
import sys
from collections.abc import Collection, Mapping
from pathlib import Path
from shlex import join, quote

from owl_desktop.git import hook_backup, private_stash
from owl_desktop.git.config_files import Settings, config_text
from owl_desktop.git.repo import HEADS, Repo
from owl_desktop.git.worktree import Worktree, literal
from owl_desktop.system.windows import git_stand_in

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

# Git puts its own folder first on a hook's PATH, which would hide the stand-in.
_HOOK = """\
OWL_IN_HOOK=1 PATH=$(cd "${0%/*}/../bin" && pwd):$PATH "$own" "$@"
status=$?
"""
_PASSED = "owl-passed"  # lists the trees that the pre-commit hook let through
_NOTE_PASS = """\
[ "$status" = 0 ] && "$git" write-tree 2>/dev/null >> "$passed"
"""

# For the commands that change the user's things without asking any hook.
_STAND_IN = """\
case $1:$2 in
  lfs:install | lfs:uninstall)  # started by git, it would find the real git first
    command -v git-lfs >/dev/null && shift && exec git-lfs "$@" ;;
esac
place=. skip= verb= words=0 writes=
for word; do
  [ "$verb$skip" = -C ] && place=$word
  case $verb:$skip:$word in
    ::stash | rev-parse::stash* | show::stash* | diff::stash@* | checkout::stash@*)
      [ -z "$OWL_IN_HOOK" ] || with_private_stash "$@" ;;
    rev-parse::hooks | rev-parse::hooks/*)
      [ -n "$hooks" ] && "$git" -C "$place" config owl.guarded >/dev/null 2>&1 &&
        exec "$git" -c "core.hooksPath=$hooks" "$@" ;;
  esac
  if [ -n "$verb" ]; then
    case $verb:$word in
      stash:list | stash:show | config:--get* | config:get | config:list) exec "$git" "$@" ;;
      config:-f | config:--file* | config:--blob*) exec "$git" "$@" ;;
      config:--global) [ "$HOME${GIT_CONFIG_GLOBAL-}" -ef "$home" ] || exec "$git" "$@" ;;
      config:--unset* | config:--re*-section) writes=1 ;;
      branch:-[cCmM] | branch:--copy | branch:--move) writes=1 ;;
      remote:add | remote:re* | remote:rm | remote:set-* | remote:prune) writes=1 ;;
      worktree:remove | worktree:prune | worktree:move | reflog:expire | reflog:delete) writes=1 ;;
      config:[!-]* | config: | config:-[0-9]*) words=$((words + 1)) ;;
    esac
  elif [ -n "$skip" ]; then
    skip=
  else
    case $word in
      -C | -c | --git-dir | --work-tree) skip=$word ;;
      -*) ;;
      stash) verb=$word writes=1 ;;
      config | branch | remote | worktree | reflog | rev-parse | show | diff | checkout)
        verb=$word ;;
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
    private_stash.prepare(worktree, [folder / "config"])
    stash = private_stash.folder_of(worktree).as_posix()
    return _install(
        repo, folder, search_path, worktree.admin, settings.items(), in_submodules_too, stash=stash
    )


def guard_steps(
    repo: Repo, folder: Path, search_path: str, admin: Path | None = None
) -> dict[str, str]:
    """Only the stand-in, for setup and checks. Installing husky, for one, runs `git config`."""
    (folder / "hooks").mkdir(parents=True)  # takes the hooks that they install
    return _install(
        repo, folder, search_path, admin or repo.common, hooks=(folder / "hooks").as_posix()
    )


def _install(
    repo: Repo,
    folder: Path,
    search_path: str,
    admin: Path,  # the checkout's own git folder
    settings: Settings = (),
    in_submodules_too: Settings = (),
    **places: str,
) -> dict[str, str]:
    (folder / "bin").mkdir(parents=True)
    diverted = (folder / "diverted.config").as_posix()  # takes what is set with `git config`
    home = Path(repo.git.env.get("HOME") or Path.home()).as_posix()
    known = {"git": repo.git.program, "diverted": diverted, "home": home, "hooks": "", "stash": ""}
    _write_script(folder / "bin/git", private_stash.SCRIPT + _STAND_IN, **known | places)
    inner, outer = folder / "inner.config", folder / "config"
    inner.write_bytes(config_text([("core.longpaths", "true"), *in_submodules_too]))
    own = [("include.path", inner.as_posix()), ("include.path", diverted), ("owl.guarded", "true")]
    outer.write_bytes(config_text([*own, *settings]))
    common = literal(repo.common.as_posix())
    scopes = {common: outer, f"{common}/worktrees/*": outer, f"{common}/**/modules/": inner}
    if not admin.is_relative_to(repo.common):
        apart = literal(admin.as_posix())
        scopes |= {apart: outer, f"{apart}/modules/": inner}
    env = {"GIT_CONFIG_COUNT": str(len(scopes))}
    for index, (place, config) in enumerate(scopes.items()):
        env[f"GIT_CONFIG_KEY_{index}"] = f"includeIf.gitdir:{place}.path"
        env[f"GIT_CONFIG_VALUE_{index}"] = config.as_posix()
    if sys.platform == "win32":
        env |= git_stand_in.install(folder / "bin/git", repo.git.program)
    path = os.pathsep.join([str(folder / "bin"), search_path])
    return env | {"PATH": path, "GIT_EDITOR": "true", "GIT_TERMINAL_PROMPT": "0"}


def hooks_folder(repo: Repo, checkout: Path) -> Path:
    return repo.path_setting("core.hookspath", checkout) or repo.common / "hooks"


def has_hook_passed(worktree: Worktree, fork: str, head: str) -> bool:
    """Whether the pre-commit hook let each of these commits through, as an Agent made them."""
    record = worktree.admin / _PASSED
    if not record.is_file():
        return False
    trees = worktree.git("rev-list", "--no-commit-header", "--format=%T", f"{fork}..{head}")
    return set(trees.encode().split()) <= set(record.read_bytes().split())


def _write_hooks(worktree: Worktree, hooks: Path, branch: str, withheld: Collection[str]) -> None:
    own = hooks_folder(worktree.repo, worktree.path)
    for hook in own.iterdir() if own.is_dir() else ():
        if "." not in hook.name and hook.is_file() and os.access(hook, os.X_OK):
            body = hook_backup.around(_HOOK) + _NOTE_PASS if hook.name == "pre-commit" else _HOOK
            backups = hook_backup.folder_of(worktree).as_posix()
            known = {"own": hook.as_posix(), "git": worktree.repo.git.program, "backups": backups}
            known["passed"] = (worktree.admin / _PASSED).as_posix()
            _write_script(hooks / hook.name, f"{body}exit $status\n", **known)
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
