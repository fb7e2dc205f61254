"""Rehearsing and landing, on real git."""

import random
import subprocess
import threading
from pathlib import Path

import pytest

from owl_desktop.git import merging
from owl_desktop.runs.execution.control import Control
from tests.support.cli import KEEPS_WORKING
from tests.support.landing import RULE, Api
from tests.support.repositories import add_remote, clone, commit, files_at, git, users_things, write
from tests.support.waiting import wait_until


def test_a_night_is_sorted_by_itself_and_lands_with_no_further_check(owl, api):
    ids = api.jobs("echo 1 > a.txt", "rm lib", "echo 3 > a.txt", "touch uses-lib", "touch e")
    before = users_things(api.path)
    owl("config", "set", "require_power", "false")

    owl("shift", "start", "--until-empty")
    wait_until(lambda: not owl.json("status")["shifts"], "the end of the Shift")

    assert api.evidence(3)["conflicts"] == "It conflicts with #1: a.txt"
    assert "#2" in api.evidence(4)["fails_together"]
    assert "#1, #2" in api.evidence(5)["passes_together"]
    assert {(job["ttl"], len(job["runs"])) for job in map(owl.job, ids)} == {(9, 1)}
    assert "owl land" in owl("status").words
    checked, plan = api.checked, owl.json("land", "--dry-run")
    assert users_things(api.path) == before

    landing = owl.json("land")

    assert [job["id"] for job in landing["landed"]] == plan["moves"][0]["jobs"] == [1, 2, 5]
    assert [(j["id"], j["code"]) for j in landing["left"]] == [
        (3, "conflicts"),
        (4, "fails_together"),
    ]
    assert (api.checked, files_at(api.path, "main")) == (checked, {"a.txt", "e"})
    assert api.git("rev-parse", "main@{1}") == landing["moves"][0]["before"]
    assert api.states(*ids) == ["done", "done", "review", "review", "done"]
    assert "conflicts" not in api.evidence(3)
    assert owl.job(3)["verdict"] == "caution"


def test_a_frozen_rehearsal_merges_no_more_until_it_thaws(owl, api, monkeypatch):
    api.jobs("touch a", "touch b", "touch c")
    owl("config", "set", "require_power", "false")
    merged, waited_after, paused = [], [], threading.Event()
    merge, freeze, wait = merging.merge_commit, Control.freeze, Control.wait_for_thaw

    def held_merge(*args):
        merged.append(merge(*args))
        wait_until(paused.is_set, "the pause")
        return merged[-1]

    def noted_wait(control):
        if control.is_frozen():
            waited_after.append(len(merged))
        wait(control)

    monkeypatch.setattr(merging, "merge_commit", held_merge)
    monkeypatch.setattr(Control, "freeze", lambda control: (freeze(control), paused.set()))
    monkeypatch.setattr(Control, "wait_for_thaw", noted_wait)
    owl("shift", "start", "--until-empty")
    wait_until(lambda: merged, "the first merge")
    owl("pause")

    assert wait_until(lambda: waited_after, "the rehearsal to wait") == [1]
    owl("resume")
    wait_until(lambda: "passes_together" in api.evidence(3), "the rehearsal's result")


def test_with_no_clash_there_is_one_pass_and_its_result_lapses(owl, api):
    api.jobs("touch a", "touch b", "touch c")
    passes = len(api.checked)

    owl("rehearse")

    assert len(api.checked) == passes + 1
    owl("jobs", "drop", 2)
    assert ["passes_together" in api.evidence(job) for job in (1, 3)] == [True, False]
    commit(api.path, {"d": ""})
    assert "passes_together" not in api.evidence(1)


def test_jobs_that_are_ready_go_first(owl, api):
    commit(api.path, {".gitignore": "ignored\n"})
    api.jobs("echo 1 > a.txt; touch ignored", "echo 2 > a.txt")

    owl("rehearse", "api")

    assert "#2" in api.evidence(1)["conflicts"]
    assert owl.job(2)["verdict"] == "ready"


def test_named_jobs_land_all_or_none_and_a_retry_is_told_of_the_clash(owl, api):
    api.jobs("rm lib", "touch uses-lib", "touch c")
    before = users_things(api.path)

    refusal = owl("land", 1, 2, 3, status=1)

    assert "fails together with #1" in refusal.words
    assert (users_things(api.path), api.states(1, 2, 3)) == (before, ["review"] * 3)
    owl("jobs", "retry", 2)
    owl("start", 2, "--wait", status=None)
    briefing = Path(owl.job(2)["runs"][-1]["briefing"]).read_text()
    assert owl.job(1)["changes"]["commit"] in briefing
    assert "cannot access" in briefing


def test_a_merge_that_newly_fails_is_refused_unless_that_is_waived(owl, api):
    api.jobs("touch uses-lib")
    commit(api.path, {"lib": None})

    assert "fails together with main" in " ".join(
        owl("jobs", "accept", 1, "--merge", status=1).err.split()
    )
    assert "not checked" in owl("jobs", "accept", 1, "--merge", "--no-check").words


def test_a_job_whose_merge_conflicted_is_not_ready(owl, api):
    api.jobs("echo 1 > a.txt")
    commit(api.path, {"a.txt": "mine"})

    owl("jobs", "accept", 1, "--merge", status=1)

    assert api.evidence(1)["conflicts"] == "It conflicts with main: a.txt"
    assert "owl jobs retry 1" in owl("status").words
    commit(api.path, {"unrelated": ""})
    assert ("clashed_before" in api.evidence(1), owl.job(1)["verdict"]) == (True, "caution")


def test_landing_makes_merging_the_usual_way_once_a_job_has_landed(owl, api):
    def usual_way():
        return owl.json("project", "show", "api")["delivery"]

    api.jobs("rm lib", "touch uses-lib", "touch c")
    owl("project", "set", "api", "--delivery", "pr")

    owl("land", "--dry-run")
    owl("land", 1, 2, status=1)
    assert usual_way() == "pr"
    owl("land", 1, 3)
    assert usual_way() == "merge"


def test_a_job_with_unsent_comments_lands_only_by_name(owl, api):
    api.jobs("echo 1 > b", "touch c")
    owl("jobs", "comment", 1, "b:1", "Why?")

    assert "1 draft comment" in owl("land").words
    assert api.states(1, 2) == ["review", "done"]
    owl("land", 1)
    assert api.states(1) == ["done"]


def test_a_failed_job_and_a_red_base_merge_with_a_warning(owl, api):
    api.jobs("touch b")
    api.jobs("touch uses-nothing", options=("--retries", "0"))

    assert "Warning: Its own checks" in owl("jobs", "accept", 2, "--merge").words
    assert "Warning: The checks fail" in owl("jobs", "accept", 1, "--merge").words


def test_a_merge_waits_for_no_slot_and_no_pause(owl, api):
    api.jobs("touch b")
    commit(api.path, {"c": ""})
    owl("start", owl.add("Long", does=KEEPS_WORKING))
    owl("pause")

    owl("jobs", "accept", 1, "--merge")

    assert api.git("rev-parse", "main^{tree}") == api.checked[-1]


@pytest.mark.parametrize("edit", [write, commit])
def test_hand_edits_are_refused_until_they_are_checked(owl, api, edit):
    api.jobs("echo typo > b")
    edit(Path(owl.job(1)["worktree"]), {"b": "mended\n"})

    refusal = " ".join(owl("jobs", "accept", 1, "--merge", "--no-check", status=1).err.split())

    assert "in b." in refusal
    assert "owl jobs check 1" in refusal
    owl("jobs", "check", 1)
    owl("land")
    assert (api.path / "b").read_text() == "mended\n"


def test_a_new_file_in_the_worktree_is_named(owl, api):
    api.jobs("touch b")
    write(owl.job(1)["worktree"], {"mine": ""})

    assert "stay on its branch: mine." in owl("land").words
    assert "mine" in files_at(api.path, owl.job(1)["branch"]) - files_at(api.path, "main")


def test_a_base_that_is_behind_gets_what_the_job_stands_on(owl, api):
    host = clone(add_remote(api.path, owl.folder / "origin.git"), owl.folder / "host")
    theirs = commit(host, {"theirs": ""})
    git(host, "push")
    api.jobs("touch b")

    assert "upstream commits" in owl("land", "--squash").words
    assert api.git("rev-parse", "main~") == theirs


TWO_COMMITS = "touch x$$; git add .; git commit -qm First; touch y$$; echo Did it."


def test_each_style_keeps_what_it_should(owl, api):
    api.jobs(TWO_COMMITS, TWO_COMMITS, TWO_COMMITS)
    start = commit(api.path, {"c": ""})
    owl("project", "set", "api", "--merge-style", "squash")

    owl("land", 1)
    owl("jobs", "accept", 2, "--rebase")
    owl("jobs", "accept", 3, "--merge")

    log = api.git("log", "--first-parent", "--reverse", "--format=%s|%b", f"{start}..").split()
    assert " ".join(log) == "Job 0|Did it. First| Job 1| Merge branch 'owl/3-job-2'|Job 2"


@pytest.mark.parametrize("only", [True, False])
def test_every_commit_that_lands_is_signed_or_none_lands(owl, api, tmp_path, only):
    api.jobs(TWO_COMMITS, TWO_COMMITS)
    start, key = api.git("rev-parse", "main"), tmp_path / "key"
    settings = {"gpg.format": "ssh", "user.signingkey": key, "commit.gpgsign": "yes"}
    for setting in (settings | ({"merge.ff": "only"} if only else {})).items():
        api.git("config", *setting)
    assert "could not sign" in owl("land", status=1).words
    assert (api.git("rev-parse", "main"), api.states(1, 2)) == (start, ["review"] * 2)
    subprocess.run(["ssh-keygen", "-qN", "", "-t", "ed25519", "-f", key], check=True)

    owl("land")

    signed = [
        "gpgsig" in api.git("cat-file", "commit", c)
        for c in api.git("rev-list", f"{start}..").split()
    ]
    assert signed == [True] * (4 if only else 5)


@pytest.mark.parametrize("pushed", [True, False])
def test_a_commit_that_was_taken_off_the_base_stays_off(owl, api, pushed):
    commit(api.path, {"key": "secret"}, "Leak")
    add_remote(api.path, owl.folder / "origin.git")
    api.jobs("touch b")
    api.git("reset", "--hard", "HEAD~")
    if pushed:
        api.git("push", "--force")

    assert "only its own change lands" in owl("land").words

    assert "Leak" not in api.git("log", "main")
    assert files_at(api.path, "main") == {"a.txt", "lib", "b"}


def test_a_child_lands_after_its_parent_even_if_that_was_squashed(owl, api):
    commit(api.path, {"CHANGES": "old\n"})
    api.jobs("sed -i 1ione CHANGES", "sed -i 1itwo CHANGES")
    api.jobs("touch child", options=("--after", "2"))
    assert "builds on #2" in owl("land", 3, status=1).words
    owl("land", 2, 1, "--squash")

    owl("land")

    assert (api.path / "CHANGES").read_text() == "one\ntwo\nold\n"
    assert "child" in files_at(api.path, "main")


def test_with_the_app_closed(closed, process):
    api = Api(closed)
    for script in ("touch b", "touch c", "touch d"):
        process.run("start", closed.add("Job", does=script), "--wait")

    assert "Checking the result first" in process.run("land", 1, 2).stderr
    assert process.json("rehearse")["jobs"][0]["verdict"] == "ready"
    checked = api.checked
    closed("land")

    assert (api.checked, api.states(1, 2, 3)) == (checked, ["done"] * 3)


_NAMES = ("lib", "p", "q")
_SCRIPTS = [
    *(f"git rm -q --ignore-unmatch {name}; touch own-$OWL_JOB_ID" for name in _NAMES),
    *(f"touch {name} uses-{name}" for name in _NAMES),
    "echo $OWL_JOB_ID > a.txt",
    'sed -i "1i- $OWL_JOB_ID" NEWS',
    "touch one-$OWL_JOB_ID; git add .; git commit -qm One; touch two-$OWL_JOB_ID",
]


@pytest.mark.parametrize(
    "seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 30))]
)
def test_a_base_that_passed_never_fails_after_land(owl, api, seed):
    chance = random.Random(seed)
    commit(api.path, {"p": "", "q": "", "lib": "", "NEWS": "- old\n"})
    start = api.git("rev-parse", "main")

    def base_passes():
        return not subprocess.run(RULE, shell=True, cwd=api.path, capture_output=True).returncode

    for number, style in enumerate(chance.sample([[], ["--squash"], ["--rebase"]], 3)):
        api.jobs(*chance.sample(_SCRIPTS, 3), options=("--retries", "0"))
        if chance.random() < 0.5:
            owl("rehearse")
        if chance.random() < 0.7:
            unused = [n for n in _NAMES if list(api.path.glob(f"*{n}")) == [api.path / n]]
            change = chance.choice([{"a.txt": f"{number}\n"}, *({name: None} for name in unused)])
            commit(api.path, {f"user-{number}": ""} | change)
        assert base_passes()
        before = api.git("rev-parse", "main")
        waiting = [job["id"] for job in owl.json("jobs", "list") if job["state"] == "review"]
        named = chance.sample(waiting, min(chance.choice([0, 0, 2]), len(waiting)))

        landing = owl.json("land", *named, *style, status=None)

        assert base_passes()
        assert api.git("status", "--porcelain") == ""
        if landing["moves"]:
            assert api.git("rev-parse", "main^{tree}") in api.checked
            assert api.git("rev-parse", "main@{1}") == before
            assert not (style and api.git("rev-list", "--merges", f"{before}.."))
        else:
            assert api.git("rev-parse", "main") == before
    assert api.git("rev-parse", "main") != start
