"""Fills a home through a release's own `owl`, and stores it with the JSON that this printed.

README.md says how to run it. The release sees its home under /example and has no network.
"""

import json
import lzma
import os
import subprocess
import sys
import tarfile
import time
from contextlib import chdir
from pathlib import Path

from tests.support.waiting import wait_until

ROOT = Path("/example")
_NOTES = ROOT / "notes"  # is not stored, so in the tests every Agent succeeds and no check hangs

_WRITES = 'echo "Run $OWL_RUN_NUMBER" >> "job-$OWL_JOB_ID.txt"'
_AGENT = f"""echo "$OWL_JOB_ID $OWL_RUN_NUMBER" >> "$NOTES/agent-runs"
if [ -e "$NOTES/$OWL_JOB_ID.sh" ]; then . "$NOTES/$OWL_JOB_ID.sh"; else rm -f broken; {_WRITES}; fi
echo '{{"owl": "usage", "usd": 0.25}}'
echo "Summary of #$OWL_JOB_ID, Run $OWL_RUN_NUMBER."
"""
_CHECK = """echo made > by-check
if [ -e "$NOTES/hang" ]; then rm "$NOTES/hang"; sleep 600; fi
test ! -e broken
"""
_ASKS = "echo 'Which database?' > .owl/blocked.md"
_FAILS = f"{_WRITES}; echo It broke.; exit 3"


class Home:
    def __init__(self, program):
        self.program = program
        self.ids = {}

    def owl(self, *args, status=0):
        argv = [self.program, *map(str, args), "--json"]
        done = subprocess.run(argv, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        assert status in (None, done.returncode), (args, done.stdout, done.stderr)
        return json.loads(done.stdout or "null")

    def add(self, title, *options, does=None):
        prompt = f"{title}\n\nKeep “quotes”, <tags> and ünïcode as they are."
        job_id = self.ids[title] = self.owl("add", prompt, "-p", "api", *options)["id"]
        if does:
            (_NOTES / f"{job_id}.sh").write_text(does)
        return job_id

    def run(self, title, *options, does=None, leaves="review"):
        job_id = self.add(title, *options, does=does)
        job = self.owl("start", job_id, "--wait", status=None)
        assert job["state"] == leaves, job
        return job_id

    def run_into_checks(self, title, *options):
        (_NOTES / "hang").touch()
        job_id = self.add(title, *options)
        self.owl("start", job_id)
        wait_until(lambda: not (_NOTES / "hang").exists())
        return job_id


def _git(*args):
    subprocess.run(["git", "-C", ROOT / "api", *args], check=True, stdout=subprocess.DEVNULL)


def _make_repository():
    for folder in ("api", "notes"):
        (ROOT / folder).mkdir()
    _git("init", "--template=", "--initial-branch=trunk")
    _git("init", "--template=", "--initial-branch=trunk", "--bare", ROOT / "remote.git")
    _git("config", "user.name", "Example")
    _git("config", "user.email", "owl@example.com")
    (ROOT / "api/.gitignore").write_text(".env\n")
    (ROOT / "api/.env").write_text("PORT=8000\n")
    _git("add", ".")
    _git("commit", "--message", "Begin")
    _git("remote", "add", "origin", ROOT / "remote.git")
    _git("push", "--quiet", "--set-upstream", "origin", "trunk")


def _set_up(home):
    settings = {"min_free_disk": "0", "require_power": "false", "keep_awake": "false"}
    settings |= {"max_parallel": "3", "safety_pass": "1s", "ttl": "6", "back_at": "07:30"}
    for key, value in settings.items():
        home.owl("config", "set", key, value)
    home.owl(
        *("account", "add", "work", "--driver", "command", "--command", _AGENT),
        *("--env", "TEAM=core", "--five-hour", "60", "--weekly", "50", "--daily-usd", "90"),
        *("--usd-per-million-tokens", "3", "--max-parallel", "3"),
    )
    home.owl(
        *("project", "add", ROOT / "api", "--base", "trunk", "--max-parallel", "2"),
        *("--check", _CHECK, "--check", "true", "--setup", "echo made > by-setup"),
        *("--copy", ".env", "--env", f"NOTES={_NOTES}", "--allow-host", "example.com"),
        *("--allow-write", _NOTES, "--allow", "make", "--no-sandbox", "--delivery", "merge"),
    )
    home.owl("focus", "api")
    home.owl("rule", "add", "-p", "api", "--when", "exhausted", "--queue-run", "Rescue {title}")
    home.owl("routine", "add", "yearly", "-p", "api", "--cron", "0 3 1 7 *", "--prompt", "Tidy")


def _add_reviewed_and_finished_jobs(home):
    home.run("in review", does="echo same > shared.txt")
    home.run("in review, overlapping", does="echo same > shared.txt")
    home.run("in review, unchanged", does="true")
    home.owl("jobs", "accept", home.run("kept"))
    home.owl("jobs", "accept", home.run("merged"), "--merge")
    home.owl("jobs", "accept", home.run("pushed"), "--pr")
    by_hand = home.run("merged by hand")
    _git("merge", "--no-ff", "--no-edit", home.owl("jobs", "show", by_hand)["branch"])
    wait_until(lambda: home.owl("jobs", "show", by_hand)["state"] == "done")
    home.owl("jobs", "drop", home.add("dropped before it ran"))
    home.run("exhausted", "--ttl", "1", does=_FAILS, leaves="exhausted")


def _add_blocked_jobs(home):
    home.run("asked", does=f"{_WRITES}; {_ASKS}", leaves="blocked")
    home.run("failed its check", "--retries", "0", does="touch broken", leaves="blocked")
    parent = home.run("dropped parent")
    home.add("orphan", "--after", parent)
    had_run = home.run("orphan that had run", "--after", parent)
    home.owl("jobs", "retry", had_run, "--note", "Once more, please.")
    dropped_too = home.add("dropped orphan", "--after", parent)
    home.run("child that asked", "--after", parent, does=_ASKS, leaves="blocked")
    home.owl("jobs", "drop", parent)
    home.owl("jobs", "drop", dropped_too)


def _add_pending_jobs(home):
    fresh = home.add("fresh", "--model", "large", "--timeout", "1h", "--key", "ticket-7")
    home.add("after another", "--after", fresh)
    home.add("manual", "--manual")
    home.run("planned", "--plan", does="echo 'The plan.' > .owl/handoff.md", leaves="pending")
    backoff = ("--backoff", "fixed", "--retry-delay", "7d")
    home.run("in backoff", *backoff, does=_FAILS, leaves="pending")
    home.owl("queue", "reorder", fresh, 1)
    stopped = home.run_into_checks("stopped in its checks", *backoff)
    home.owl("stop", stopped)


def _add_active_jobs(home):
    home.run_into_checks("crashed in its checks")
    works = 'echo precious > uncommitted.txt; touch "$NOTES/working"; sleep 600'
    home.owl("start", home.add("crashed in its Agent", does=works))
    wait_until((_NOTES / "working").exists)


def _fill(home):
    """Ends by killing the app while two Runs are open."""
    with subprocess.Popen([home.program, "app", "--headless"]) as app:
        try:
            wait_until(lambda: home.owl("status")["running"])
            _set_up(home)
            _add_reviewed_and_finished_jobs(home)
            _add_blocked_jobs(home)
            _add_pending_jobs(home)
            _add_active_jobs(home)
            counts = home.owl("status")["counts"]
            assert all(counts.values()), counts
        finally:
            app.kill()


def _store(archive):
    def anonymous(member):
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with chdir(ROOT), tarfile.open(archive, "w:xz") as tar:
        for folder in ("home", "api", "remote.git"):
            tar.add(folder, filter=anonymous)


def _printed(home):
    commands = ["status", "report", "jobs list", "queue list", "project show api", "account list"]
    commands += ["rule list", "routine list", "config list", "focus"]
    commands += [f"jobs show {job['id']}" for job in home.owl("jobs", "list")]
    for title in ("in review", "kept", "asked", "crashed in its Agent"):
        commands += [f"jobs diff {home.ids[title]}", f"logs {home.ids[title]}"]
    return {command: home.owl(*command.split()) for command in commands}


def keep(program, folder):
    home = Home(program)
    _make_repository()
    _fill(home)
    killed_at = time.time()
    _store(folder / "home.tar.xz")
    # The first of these commands recovers from the crash, as the first one in a test does.
    printed = _printed(home)
    times = {"killed_at": killed_at, "printed_by": time.time()}
    (folder / "printed.json.xz").write_bytes(lzma.compress(json.dumps(times | printed).encode()))


def _start_again_in_a_sandbox(program, folder):
    folder.mkdir(exist_ok=True)
    visible = [each for each in Path("/").iterdir() if each.name not in ("dev", "proc", "tmp")]
    visible += [program.parents[2], Path.cwd()]
    argv = ["bwrap", "--unshare-all", "--die-with-parent", "--hostname", "example"]
    argv += ["--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--tmpfs", ROOT]
    argv += [word for each in visible for word in ("--ro-bind-try", each, each)]
    argv += ["--tmpfs", "/run", "--bind", folder, folder]
    argv += [sys.executable, "-m", __spec__.name, program, folder]
    env = {"PATH": "/usr/bin:/bin", "HOME": str(ROOT), "OWL_HOME": str(ROOT / "home")}
    env |= {"LANG": "C.UTF-8", "TZ": "UTC", "GIT_CONFIG_NOSYSTEM": "1"}
    os.execvpe(argv[0], argv, env)


if __name__ == "__main__":
    step = keep if Path.home() == ROOT else _start_again_in_a_sandbox
    step(*(Path(each).resolve() for each in sys.argv[1:]))
