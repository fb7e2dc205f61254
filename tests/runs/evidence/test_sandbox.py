"""Checks in the real bubblewrap. The repository, Owl's folder and the home are all under /tmp."""

import socket
import sys
from contextlib import ExitStack

import psutil
import pytest

from owl_desktop.core.projects import Sandbox
from owl_desktop.core.runs import Cause
from owl_desktop.system.sandbox import command, seatbelt
from owl_desktop.system.sandbox.access import Access
from tests.support.repositories import STASHING_HOOK, commit, write
from tests.support.sandboxing import UV_PROJECT, UV_SETUP, files_under, use_bubblewrap_refusing
from tests.support.waiting import wait_until
from tests.support.workbench import is_gone

CONNECT = """import socket, sys
for name in sys.argv[1:]:
    family, address = (socket.AF_INET, ("127.0.0.1", int(name))) if name.isdigit() else (1, name)
    print("reached" if socket.socket(family).connect_ex(address) == 0 else "closed")
"""


@pytest.fixture
def tried(bench):
    def run(*checks, **fields):
        bench.configure(checks=checks, sandbox_checks=True, **fields)
        return bench.workshop.try_project(bench.project, 60)

    return run


def passed(steps):
    return [step.passed for step in steps]


def test_a_check_writes_only_to_its_checkout_and_what_was_opened(tried, repo, fresh_home, tmp_path):
    (fresh_home / "open").mkdir()
    allowed = (
        f"touch new ~/open/new /tmp/{tmp_path.name}.new && git update-index --refresh",
        f"git log -1 && cat {repo}/a.txt && test ! -e /tmp/{tmp_path.name}.new",
    )
    refused = [f"touch {folder}/new" for folder in (repo, repo / ".git/refs", "~", "/var")]

    steps = tried(
        *allowed,
        *refused,
        setup=("touch ~/by-setup",),
        sandbox=Sandbox(writable=("~/open", "~/absent")),
    )

    assert passed(steps) == [True] * 3 + [False] * 4, steps
    assert (fresh_home / "open/new").exists()
    assert (fresh_home / "by-setup").exists()


def test_keys_and_logins_are_out_of_sight(tried, bench, fresh_home):
    names = (".ssh/id", ".npmrc", ".cargo/credentials.toml", ".codex/auth.json", ".aws/config")
    write(fresh_home, {name: f"dummy {name}\n" for name in (*names, "notes")})
    write(bench.paths.account_folder(1), {"login": "dummy login\n"})
    everything = f"cd; cat {' '.join(names)} notes {bench.paths.account_folder(1)}/login"

    [step] = tried(f"({everything}) 2> /dev/null", sandbox=Sandbox(readable=("~/.aws",)))

    assert step.output.splitlines() == ["dummy .aws/config", "dummy notes"]


def test_a_check_reaches_only_its_own_servers(tried, repo, fresh_home):
    own = "import socket as s; a = s.create_server(('127.0.0.1', 0)); "
    own += "s.create_connection(a.getsockname()); s.socket(1).bind('/tmp/own')"
    commit(repo, {"connect.py": CONNECT})
    with ExitStack() as stack:
        port = stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        for name in ("an agent", "opened"):
            stack.enter_context(socket.create_server(str(fresh_home / name), family=socket.AF_UNIX))
        connect = f"{sys.executable} connect.py {port} ~/'an agent' ~/opened"
        outside, inside, served = tried(
            connect,
            f'{sys.executable} -c "{own}"',
            setup=(connect,),
            sandbox=Sandbox(readable=("~/opened",)),
        )

    assert outside.output.split() == ["reached"] * 3
    assert inside.output.split() == ["closed", "closed", "reached"]
    assert served.passed, served.output


@pytest.mark.parametrize("has_overlays", [True, False])
def test_real_tools_run_and_leave_the_caches_alone(
    tried, repo, fresh_home, tmp_path, monkeypatch, has_overlays
):
    if not has_overlays:
        use_bubblewrap_refusing("--tmp-overlay", tmp_path / "old", monkeypatch)
    manifest = '{"name": "a", "version": "1.0.0", "scripts": {"test": "node --test"}}'
    commit(repo, UV_PROJECT | {"package.json": manifest, "a.test.js": "require('node:test')('a')"})
    write(fresh_home, {".cache/uv/mine": "", ".npm/mine": ""})
    before = files_under(fresh_home / ".cache", fresh_home / ".npm")

    steps = tried(
        "uv run python -m pytest",
        "npm test && npm pack",
        "touch ~/.npm/poison; rm ~/.cache/uv/mine; true",
        "test -e ~/.cache/uv/mine && test ! -e ~/.npm/poison",
        setup=(f"export UV_NO_CACHE=1; {UV_SETUP}",),
    )

    assert all(passed(steps)), steps
    assert files_under(fresh_home / ".cache", fresh_home / ".npm") == before


def test_a_home_that_is_reached_by_a_link(tried, fresh_home, tmp_path, monkeypatch):
    write(fresh_home, {"notes": "seen", ".netrc": "dummy"})
    (tmp_path / "link").symlink_to(fresh_home)
    monkeypatch.setenv("HOME", str(tmp_path / "link"))

    assert tried("cat ~/notes ~/.netrc")[0].output.strip() == "seen"


def test_a_sandboxed_job_is_proved_and_its_hook_is_sandboxed_too(bench, repo, fresh_home):
    commit(repo, {"calc.py": "TWO = 3", ".gitignore": "__pycache__"})
    write(repo, {".git/hooks/pre-commit": f"{STASHING_HOOK}touch ~/by-hook"})
    bench.configure(checks=(f"{sys.executable} -m pytest",), sandbox_checks=True)
    test = "import calc\ndef test_two(): assert calc.TWO == 2"

    job = bench.finished(f"echo 'TWO = 1 + 1' > calc.py; echo '{test}' > test_calc.py")

    findings = repr(job.endings[-1].findings)
    assert "test_two" in findings
    assert "by-hook" in findings  # so it got through its stashing
    assert not (fresh_home / "by-hook").exists()


def test_freezing_and_stopping_reach_a_detached_process(bench):
    bench.configure(checks=("(setsid sleep 601 &); sleep 602",), sandbox_checks=True)
    job = bench.add()
    handle = job.start("echo new > new.txt")

    def sleepers():
        try:
            ours = psutil.Process().children(recursive=True)
            found = [each for each in ours if each.cmdline()[:1] == ["sleep"]]
        except psutil.Error:
            return None
        return found if len(found) == 2 else None

    found = wait_until(sleepers, "the check's processes")
    handle.freeze()
    wait_until(lambda: all(each.status() == psutil.STATUS_STOPPED for each in found), "the freeze")
    handle.end(Cause.STOPPED, "")

    assert job.wait().cause is Cause.STOPPED
    assert all(map(is_gone, found))


def test_a_check_that_hangs_is_ended_and_fails(bench):
    bench.configure(checks=("trap '' TERM; echo began; sleep 600",), sandbox_checks=True)

    [step] = bench.workshop.try_project(bench.project, 2)

    assert not step.passed
    assert "the time limit for checks" in step.output


@pytest.mark.parametrize("option", ["--unshare-net", "--chdir"])
def test_a_sandbox_that_does_not_start_is_not_the_jobs_failure(
    bench, tmp_path, monkeypatch, option
):
    broken = use_bubblewrap_refusing(option, tmp_path / "broken", monkeypatch)
    bench.configure(checks=(f"test ! -e {broken}",), sandbox_checks=True)
    job = bench.add()

    ending = job.run("echo new > new.txt")

    assert (ending.cause, ending.checks) == (Cause.SANDBOX_FAILED, ())
    assert f"Cannot do {option}" in ending.detail
    broken.unlink()
    assert job.run("exit 1").cause is Cause.PASSED  # the Agent is not asked again


def test_a_check_that_only_sounds_like_the_sandbox_fails_as_itself(tried):
    assert passed(tried("echo 'bwrap: No permissions' >&2; exit 1")) == [False]


def test_other_systems_are_refused(monkeypatch):
    monkeypatch.setattr(command, "_SYSTEM", "win32")

    assert command.problem() == "Checks can be sandboxed only on Linux and macOS."


def test_the_profile_for_macos_opens_a_folder_after_hiding_its_parent(tmp_path):
    inner = tmp_path / 'a") (allow default'
    inner.mkdir()

    _, profile, *parameters = seatbelt.arguments(Access(writable=(inner,), hidden=(tmp_path,)))

    assert parameters == [f"-DP0={tmp_path}", f"-DP1={inner}"]
    assert profile.rindex('"P0"') < profile.index('(allow file-write* (subpath (param "P1")))')
    assert "allow default" not in profile
