"""A reviewer that is a shell script, with real git and real processes."""

import json
import shlex
from pathlib import Path

import pytest

from owl_desktop.core.limits import MAX_POINTS
from tests.support.repositories import commit, git
from tests.support.waiting import wait_until

AGENT = """\
cat > "$HOME/told"
if [ "$OWL_RUN_NUMBER" = 1 ]; then
  echo wrong > b.txt; echo 'My plan' > .owl/handoff.md
  git add b.txt; git commit -qm 'Trust my commit'; echo 'Trust my summary'
else . "$HOME/mend"; fi"""


def line(**fields):
    finding = {"owl": "finding", "severity": "serious", "path": "b.txt", "line": 1}
    return json.dumps(finding | {"text": "Off by one"} | fields)


def says(**fields):
    return f"printf '%s\\n' {shlex.quote(line(**fields))}"


class Site:
    def __init__(self, owl, home):
        self.owl, self.home, self.repo = owl, home, owl.folder / "api"
        owl("account", "set", "local", "--command", AGENT)
        owl("account", "add", "critic", "--driver", "command", "--command", '. "$HOME/review"')
        owl("project", "set", "api", "--reviewer", "critic", "--review-notes", "No floats.")
        self.script(review=f"if grep -q wrong b.txt; then {says()}; fi")

    def script(self, **scripts):
        for name, text in scripts.items():
            (self.home / name).write_text(text)

    def finish(self, *options):
        """Takes a new Job to review."""
        self.owl("add", "Write b.txt", "--project", "api", *options)
        return self.run()

    def run(self):
        self.owl("start", 1)
        self.owl.wait_for(1, lambda job: job["state"] != "active")
        return self.owl.job(1)

    def picture(self, job):
        files = {
            file: file.read_bytes() for file in Path(job["worktree"]).rglob("*.*") if file.is_file()
        }
        return files, git(self.repo, "for-each-ref"), git(self.repo, "config", "--list")

    def mend(self):
        """Takes a Job that is in review through its reviewer and the Run that follows."""
        assert self.owl.json("jobs", "review", 1)["state"] == "pending"
        return self.run()


@pytest.fixture
def site(owl, fresh_home):
    return Site(owl, fresh_home)


def codes(job):
    return [each["code"] for each in job["evidence"]]


def test_a_serious_finding_is_mended_in_a_shift_though_the_base_moves(site, owl):
    record = '{ cat; git log --all; cat .owl/* ../attached/*; } > "$HOME/read" 2>&1'
    site.script(review=f'{record}; test "$OWL_ROLE" = review\n{(site.home / "review").read_text()}')
    site.script(mend='test "$OWL_ROLE" = work && echo right > b.txt')
    site.script(spec="Say right.")
    site.finish("--attach", site.home / "spec")
    commit(site.repo, {"moved.txt": "on\n"})
    owl("shift", "start")
    job = owl.wait_for(
        1, lambda job: job["ttl"] == 8 and job["opinion"]["status"] == "given" and job
    )

    assert (job["state"], job["opinion"]["findings"]) == ("review", [])
    assert "reviewer_objects" not in codes(job)
    assert git(site.repo, "show", f"{job['branch']}:b.txt") == "right"
    assert "Off by one" in (site.home / "told").read_text()
    read = (site.home / "read").read_text()
    for part in ("Write b.txt", "No floats.", "1 check passed", "Off by one", "-wrong\n+right"):
        assert part in read
    assert "Say right." in read
    for part in ("Trust my", "My plan", "moved.txt"):
        assert part not in read
    assert "The Agent was asked to mend: b.txt:1 │ Off by one" in owl("jobs", "show", 1).words
    report = owl("report").words
    assert "Second opinion: Reviewer critic has no findings." in report
    assert "Of that, 2 second opinions" in report


@pytest.mark.parametrize(
    "mend",
    [
        "echo worse > b.txt; git commit -qam Worse; echo c > c.txt; rm a.txt",
        "echo worse > b.txt; echo Lost > .owl/handoff.md; echo Why? > .owl/blocked.md",
    ],
    ids=["fails its checks", "asks"],
)
def test_a_mending_that_fails_is_undone_and_kept_in_a_ref(site, owl, mend):
    site.script(mend=mend)
    before = site.finish()
    files = site.picture(before)[0]
    commit(site.repo, {"moved.txt": "on\n"})
    job = site.mend()

    assert (job["state"], job["ttl"], job["changes"]) == ("review", 8, before["changes"])
    assert git(site.repo, "rev-parse", job["branch"]) == before["changes"]["commit"]
    assert site.picture(job)[0] == files
    assert set(codes(job)) == {*codes(before), "reviewer_objects"}
    (ref,) = git(site.repo, "for-each-ref", "--format=%(refname)", "refs/owl/*/attempt-2").split()
    assert git(site.repo, "show", f"{ref}:b.txt") == "worse"
    assert ref in job["runs"][1]["detail"]
    owl("jobs", "accept", 1, "--merge")
    assert (site.repo / "b.txt").read_text() == "wrong\n"


def test_a_mending_that_owl_dies_in_is_undone_when_it_is_back(closed, process, fresh_home):
    site = Site(closed, fresh_home)
    site.script(mend='echo half > b.txt; touch "$HOME/began"; sleep 600')
    process.start_app("--headless")
    before = site.finish()
    closed("jobs", "review", 1)
    closed("start", 1)
    wait_until((fresh_home / "began").exists)
    process.kill()

    job = closed.job(1)
    assert (job["state"], job["changes"]) == ("review", before["changes"])
    assert Path(job["worktree"], "b.txt").read_text() == "wrong\n"
    assert git(site.repo, "show", job["runs"][1]["detail"].split()[-1] + ":b.txt") == "half"


@pytest.mark.parametrize("when", ["before the review", "before the mending"])
def test_work_that_the_user_has_edited_is_left_to_them(site, owl, when):
    site.script(mend="exit 1")
    edited = Path(site.finish()["worktree"], "b.txt")
    if when == "before the review":
        edited.write_text("mine\n")
        job = owl.json("jobs", "review", 1)
    else:
        owl("jobs", "review", 1)
        edited.write_text("mine\n")
        job = site.run()

    assert (job["state"], edited.read_text()) == ("review", "mine\n")


VANDAL = """\
echo spoiled > b.txt; rm a.txt; git add -A; git -c user.name=V -c user.email=v@v commit -qm Spoil
git branch -f main; git tag spoiled; git config user.name Vandal; git config --global user.name V
git update-ref refs/heads/owl/1-write-b-txt HEAD; git gc --quiet --prune=now"""
FLOOD = f"seq 10000 | sed 's/.*/{line(severity='minor', text='Nit &')}/'"
INVALID = f"yes '{line(line=99)}' | head -5000"


@pytest.mark.parametrize(
    ("review", "status", "kept"),
    [
        (f"{VANDAL}\n{says(severity='minor')}", "given", 1),
        ("echo 'Approved! It all looks good to me.'", "none", 0),
        (f"seq 9 >> b.txt; {says(line=2)}; {says(path='gone.txt')}", "none", 0),
        (FLOOD, "given", MAX_POINTS),
        (f"{INVALID}; {says(severity='minor')}; {INVALID}; echo Prose", "given", 1),
        ("sleep 600", "none", 0),
        (f"{says(severity='minor')}; while sleep 0.1; do echo Thinking; done", "given", 1),
        ("exit 3", "none", 0),
    ],
    ids=["writes", "prose", "no such line", "10,000", "one in 10,000", "hangs", "rambles", "fails"],
)
def test_a_bad_reviewer_costs_the_job_nothing(site, owl, review, status, kept):
    site.script(review=review)
    before = site.finish()
    picture = site.picture(before)
    if "sleep" in review:
        owl("config", "set", "check_timeout" if "Thinking" in review else "stall", "1s")
    job = owl.json("jobs", "review", 1, status=None)

    assert (job["opinion"]["status"], len(job["opinion"]["findings"])) == (status, kept)
    assert ("did not finish" in job["opinion"]["detail"]) is ("Thinking" in review)
    same = ("state", "ttl", "failures", "changes", "verdict", "evidence", "detail", "runs")
    assert [job[key] for key in same] == [before[key] for key in same]
    assert site.picture(job) == picture


def test_findings_are_shown_as_an_opinion_and_can_be_sent_or_dismissed(site, owl):
    site.script(
        review=f"{says()}; {says(severity='minor', text='[red]Name[/] it' + chr(27) + '[2J')}"
    )
    site.script(mend="true")
    site.finish("--manual")
    owl("jobs", "review", 1)

    shown = owl("jobs", "show", 1).words
    assert (
        "Second opinion A model's opinion, not Owl's evidence Reviewer critic has 1 serious"
        in shown
    )
    assert "Finding 1 · serious · b.txt:1 │ Off by one" in shown
    assert "│ [red]Name[/] it Prompt" in shown
    assert "no finding 9" in owl("jobs", "finding", 1, 9, "--send", status=1).err
    assert "reviewer_objects" not in codes(owl.json("jobs", "finding", 1, 1, "--dismiss"))
    assert owl.json("jobs", "finding", 1, 2, "--send")["drafts"] == 1

    owl("jobs", "retry", 1)
    site.run()
    told = (site.home / "told").read_text()
    assert "[red]Name[/] it" in told
    assert "Off by one" not in told


def test_an_objection_to_a_deleted_file_is_a_caution_and_can_be_sent(site, owl):
    commit(site.repo, {"README.md": "Read me\n"})
    owl("account", "set", "local", "--command", "git rm -q README.md")
    site.script(review=says(path="README.md", text="Still needed"))
    site.finish("--manual")

    assert "reviewer_objects" in codes(owl.json("jobs", "review", 1))
    assert "README.md:1 · a removed line" in owl("jobs", "show", 1).words
    assert owl.json("jobs", "finding", 1, 1, "--send")["drafts"] == 1
