"""Picks the commits to replay, by a fixed rule."""

from dataclasses import dataclass

from tests.replay.languages import language_of


@dataclass(frozen=True)
class Commit:
    id: str
    parent: str
    subject: str
    code: dict[str, tuple[str, str]]  # each changed file's code, before and after, without tests
    changes_tests: bool


def commits(clone, newest, needs_tests):
    """The commits with one parent that change code, and tests too if need be. Newest first."""
    log = ["log", "--no-merges", "--min-parents=1", "--format=%H %P %s", "--end-of-options"]
    for line in clone.git(*log, newest, "--").split("\n")[:-1]:
        commit = _read(clone, *line.split(" ", 2))
        if commit.code and (commit.changes_tests or not needs_tests):
            yield commit


def _read(clone, commit, parent, subject):
    code, changes_tests = {}, False
    diff = ["diff", "-z", "--name-only", "--no-renames", parent, commit]
    for path in clone.git(*diff, "--", clone.project.folder).split("\0"):
        if language := language_of(path):
            old_code, old_tests = language.split(path, clone.text_at(parent, path))
            new_code, new_tests = language.split(path, clone.text_at(commit, path))
            changes_tests |= old_tests != new_tests
            if old_code != new_code:
                code[path] = (old_code, new_code)
    return Commit(commit, parent, subject, code, changes_tests)
