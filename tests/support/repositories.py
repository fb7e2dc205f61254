"""Real git repositories for tests, and a picture of all that Owl must leave alone in one."""

import os
import subprocess
from pathlib import Path

_IDENTITY = {
    "GIT_AUTHOR_NAME": "Tester",
    "GIT_AUTHOR_EMAIL": "tester@example.invalid",
    "GIT_COMMITTER_NAME": "Tester",
    "GIT_COMMITTER_EMAIL": "tester@example.invalid",
}
# As lint-staged does: a backup, the unstaged changes hidden, and all of it put back.
STASHING_HOOK = """#!/bin/sh -e
git stash store --quiet --message backup "$(git stash create)"
test "$(git stash list | wc -l)" = 1
git stash push --quiet --keep-index --include-untracked
test ! -e unstaged.txt
[ -z "$DIE" ] || { touch "$SIGNALS/hidden"; sleep 600; }
git reset --quiet --hard
git stash pop --quiet --index
git rev-parse --quiet --verify 'stash@{0}' > /dev/null
git stash drop --quiet
"""


def git(folder, *args, check=True):
    """Runs git as the user would, but past their hooks and signing. Returns what it printed."""
    settings = (f"core.hooksPath={__file__}", "core.fsmonitor=false", "commit.gpgSign=false")
    plain = [part for setting in settings for part in ("-c", setting)]
    done = subprocess.run(
        ["git", *plain, "-c", "protocol.file.allow=always", *map(str, args)],
        cwd=folder,
        env=os.environ | _IDENTITY | {"GIT_OPTIONAL_LOCKS": "0"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
    )
    assert not check or done.returncode == 0, f"git {args}: {done.stderr.decode(errors='replace')}"
    return os.fsdecode(done.stdout).rstrip("\n")


def write(folder, files):
    """Writes text or bytes by relative path. `None` deletes, and a script is made executable."""
    for name, content in files.items():
        file = Path(folder, name)
        if content is None:
            file.unlink()
            continue
        data = content.encode() if isinstance(content, str) else content
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
        if data.startswith(b"#!"):
            file.chmod(0o755)


def commit(folder, files, message="Change"):
    """Writes and commits these files and no others. Returns the commit."""
    write(folder, files)
    git(folder, "--literal-pathspecs", "add", "--force", "--", *files)
    git(folder, "--literal-pathspecs", "commit", "--message", message, "--", *files)
    return git(folder, "rev-parse", "HEAD")


def make_repository(folder, files=None, branch="main"):
    """A repository with one commit, and with no user name set."""
    folder.mkdir(parents=True)
    git(folder, "init", "--initial-branch", branch)
    commit(folder, files or {"a.txt": "one\n"}, "Start")
    return folder.resolve()


def add_remote(repository, folder):
    """Makes `folder` a bare `origin`, which the current branch then follows."""
    branch = git(repository, "branch", "--show-current")
    git(repository, "init", "--bare", "--initial-branch", branch, folder)
    git(repository, "remote", "add", "origin", folder)
    git(repository, "push", "--set-upstream", "origin", branch)
    return folder


def clone(remote, folder, *options):
    git(folder.parent, "clone", *options, remote, folder)
    return folder.resolve()


def files_at(repository, revision):
    return set(git(repository, "ls-tree", "-r", "-z", "--name-only", revision).split("\0")) - {""}


def users_things(repository):
    """The checkout, index, stash, config, hooks, branches, tags and remotes: all but Owl's refs."""
    common = repository / git(repository, "rev-parse", "--git-common-dir")
    own = repository / git(repository, "rev-parse", "--git-dir")
    files = [path for path in repository.rglob("*") if not path.is_relative_to(common)]
    files += [own / "index", own / "HEAD", own / "FETCH_HEAD", common / "config"]
    files += [*common.glob("hooks/*"), *common.glob("info/*")]
    urls = [
        git(repository, "remote", "get-url", name) for name in git(repository, "remote").split()
    ]
    return {
        "files": {str(path): path.read_bytes() for path in files if path.is_file()},
        "refs": _refs(repository),
        "stash": git(repository, "log", "-g", "--format=%H %gs", "refs/stash", check=False),
        "remotes": {url: git(url, "for-each-ref") for url in urls if Path(url).is_dir()},
    }


def _refs(repository):
    lines = git(repository, "for-each-ref", "--format=%(refname) %(objectname)").splitlines()
    owls = ("refs/owl/", "refs/heads/owl/", "refs/heads/owl-")
    return [line for line in lines if not line.startswith(owls)]
