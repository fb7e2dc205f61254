"""Random steps of an Agent and a user, on real git. OWL_TEST_SEEDS=N plays more stories."""

import itertools
import os
import random
import re
import subprocess
from pathlib import Path

import pytest
from msgspec.structs import replace

from owl_desktop.core.projects import Delivery
from owl_desktop.core.runs import Cause
from owl_desktop.runs.branches import history
from owl_desktop.runs.branches.kept import Kept
from tests.support.repositories import add_remote, commit, files_at, git, users_things, write

SEEDS = range(int(os.environ.get("OWL_TEST_SEEDS", "8")))
AS_USER = "git -c user.name=U -c user.email=u@example.invalid"
# It waits for the user only when asked to, and always leaves junk.
CHECK = """
echo junk > junk-of-check; sleep 0.03
if [ -e "$SIGNALS/hold" ]; then touch "$SIGNALS/held"; fi
while [ -e "$SIGNALS/hold" ]; do sleep 0.02; done; sleep 0.03
"""


class Story:
    def __init__(self, bench, repo, seed):
        self.bench, self.repo, self.dice = bench, repo, random.Random(seed)
        self.origin = add_remote(repo, bench.folder / "origin.git")
        write(repo, {".env": "KEY=dummy-secret\n", "a.txt": "the user's unsaved edit"})
        bench.configure(copy=(".env",), checks=(CHECK,))
        self.job = bench.add()
        self.numbers = itertools.count(1)
        self.written = set()  # marks that their writers have not deleted
        self.paths = []
        self.scratch = []
        self.buried = set()

    def step(self):
        """One line of shell, for the Agent or the user."""
        number = next(self.numbers)
        mark, path = f"mark-{number}-", f"{self.dice.choice(['', 'src/', 'out/'])}f{number}"
        kind = self.dice.choice(["write", "write", "append", "ignore", "commit", "rename", "leak"])
        if kind == "commit":
            named = " ".join(self.paths)
            return f"for f in {named}; do git add $f; done; {AS_USER} commit -qm C{number}"
        if kind == "leak":
            return f"cp .env env{number}.bak"
        if kind == "ignore":
            return f"echo /{self.dice.choice([*self.paths, 'out/'])} >> .gitignore"
        if kind == "rename" and self.paths:
            old = self.paths.pop(self.dice.randrange(len(self.paths)))
            self.paths.append(path)
            return f"mkdir -p src out; mv {old} {path}"
        self.written.add(mark)
        if kind == "append" and self.paths:
            path = self.dice.choice(self.paths)
        else:
            self.paths.append(path)
        return f"mkdir -p src out; echo {mark} >> {path}"

    def steps(self):
        return "\n".join([*(self.step() for _ in range(self.dice.randint(1, 3))), "true"])

    def user_works(self):
        before = git(self.repo, "rev-parse", self.job.branch)
        subprocess.run(["sh", "-c", self.steps()], cwd=self.job.worktree, capture_output=True)
        if git(self.repo, "rev-parse", self.job.branch) != before:  # the checkpoint is buried
            self.buried |= files_at(self.repo, before)

    def agent_script(self):
        """It deletes the scratch file of its last Run."""
        tidy = f"rm -f {' '.join(self.scratch)}; echo {len(self.job.endings)} > work.txt"
        self.scratch.clear()
        return f"{tidy}\n{self.steps()}"

    def interrupted_run(self):
        script = self.agent_script()
        self.scratch.append(f"scratch{next(self.numbers)}")
        self.job.interrupt(f"{script}\ntouch {self.scratch[-1]}")

    def frozen_run(self):
        hold, held = self.bench.folder / "hold", self.bench.folder / "held"
        hold.touch()
        held.unlink(missing_ok=True)
        handle = self.job.start(self.agent_script())
        self.bench.wait_for("held")
        handle.freeze()
        self.user_works()
        hold.unlink()
        if self.dice.random() < 0.5:
            handle.thaw()
        else:
            handle.end(Cause.USER_RETURNED, "Ended.")
        self.job.wait()

    def base_moves(self):
        commit(self.repo, {f"base{next(self.numbers)}": ""})
        git(self.repo, "push", "origin", "main")

    def play(self):
        self.interrupted_run()
        for _ in range(3):
            act = self.dice.choice(
                [self.interrupted_run, self.frozen_run, self.user_works, self.base_moves]
            )
            before = users_things(self.repo)
            act()
            assert act == self.base_moves or users_things(self.repo) == before
            # The Agent of a Run that resumes at its checks would not get to play its steps.
            self.job.job = replace(self.job.job, resume_at_checks=False)
        before = users_things(self.repo) | {"remotes": None}
        assert self.job.run(self.agent_script()).cause is Cause.PASSED
        self.job.deliver(Delivery.PULL_REQUEST)
        self.check_history()
        self.user_works()
        self.job.free(drop_branch=self.dice.random() < 0.5)
        after = users_things(self.repo) | {"remotes": None}
        after["refs"] = [line for line in after["refs"] if "/owl/" not in line]
        assert after == before
        assert self.written <= self.findable(), "work was lost"

    def check_history(self):
        changes, span = self.job.changes, f"main..{self.job.branch}"
        pushed = set(
            git(self.origin, "log", "--no-renames", "--name-only", "--format=", span).split()
        )
        unshown = pushed - self.job.changed
        assert unshown <= set(changes.history_only), "the review lacked a path"
        assert not [path for path in pushed - self.buried if path.startswith("scratch")], (
            "a checkpoint was pushed"
        )
        assert "dummy-secret" not in git(self.origin, "log", "-p", span), "a secret was pushed"

    def findable(self):
        kept = Path(self.job.job.workspace.kept).rglob("*")
        texts = [file.read_text() for file in kept if file.is_file()]
        texts.append(git(self.repo, "log", "--all", "-p", "-m"))
        return set(re.findall(r"mark-\d+-", "\n".join(texts)))


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_is_lost_and_nothing_unseen_is_pushed(bench, repo, seed):
    Story(bench, repo, seed).play()


@pytest.mark.parametrize(
    ("owner", "name", "stand_in", "fault"),
    [
        (Kept, "_make_room", lambda *_: None, "work was lost"),
        (history, "is_open_checkpoint", lambda *_: False, "a checkpoint was pushed"),
    ],
    ids=["keeping", "undoing"],
)
def test_the_stories_notice_a_broken_rule(bench, repo, monkeypatch, owner, name, stand_in, fault):
    monkeypatch.setattr(owner, name, stand_in)

    with pytest.raises(AssertionError, match=fault):
        Story(bench, repo, seed=1).play()
