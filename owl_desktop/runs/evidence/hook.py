"""Asks the repository's pre-commit hook about work that was committed without it."""

import os
import shutil
from pathlib import Path

from owl_desktop.core.evidence.findings import Code, Finding
from owl_desktop.git.guard import guard_agent, hooks_folder
from owl_desktop.git.reused_checkout import UNBORN_BRANCH
from owl_desktop.runs.evidence.testbed import Testbed
from owl_desktop.runs.tools import plain_env

_RUN_HOOK = "git hook run --ignore-missing pre-commit"


def ask_hook(testbed: Testbed, fork: str, head: str) -> list[Finding]:
    """The hook sees the whole change as staged. What it edits goes with the next clean-up."""
    checkout, repo = testbed.checkout, testbed.checkout.repo
    users, own = hooks_folder(repo, repo.path), hooks_folder(repo, checkout.path)
    if not (_has_hook(users) or _has_hook(own)):
        return []
    if not all(step.passed for step in testbed.prepare(head, "hook")):
        return []
    if own.is_relative_to(checkout.path) and not own.exists() and _has_hook(users):
        shutil.copytree(users, own)  # such as husky's, which only an install makes
    checkout.git("update-ref", "--no-deref", "HEAD", fork)
    env, folder = plain_env(testbed.project), testbed.new_folder()
    env |= guard_agent(
        checkout,
        folder,
        branch=UNBORN_BRANCH,
        withheld=(),
        ignored=(),
        search_path=env["PATH"],
    )
    if testbed.project.sandbox_checks:  # a hook that stashes makes objects
        (own_objects := folder / "objects/info").mkdir(parents=True)
        (own_objects / "alternates").write_bytes(os.fsencode(repo.common / "objects"))
        env["GIT_OBJECT_DIRECTORY"] = str(own_objects.parent)
    step = testbed.run(_RUN_HOOK, "hook", env, folder)
    return [] if step.passed else [Finding(code=Code.HOOK_REFUSED, output=step.output)]


def _has_hook(folder: Path) -> bool:
    return os.access(folder / "pre-commit", os.X_OK)
