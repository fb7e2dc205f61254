"""Real build tools, in the sandboxes of both real Agent programs."""

import subprocess
import sys

from owl_desktop.core.projects import Sandbox
from tests.support.mock_api import Say, Shell
from tests.support.repositories import write
from tests.support.sandboxing import UV_PROJECT, UV_SETUP, files_under


def test_checks_run_with_caches_of_their_own(bench, agent):
    write(bench.worktree, UV_PROJECT | {"package.json": '{"name": "a", "version": "1.0.0"}'})
    write(bench.home, {".npm/mine": "", ".npmrc": "//example.invalid/:_authToken=dummy"})
    subprocess.run(["sh", "-c", UV_SETUP], cwd=bench.worktree, check=True)
    caches = (bench.home / ".cache/uv", bench.home / ".npm")
    before = files_under(*caches)
    poison = " ".join(f"{cache}/poison" for cache in caches)
    script = f"uv run python -m pytest && npm pack && mktemp && echo passed; touch {poison}"

    bench.run(agent, Shell(f"({script}) > result 2>&1"), Say())

    result = (bench.worktree / "result").read_text()
    assert "passed" in result.splitlines(), result
    assert files_under(*caches) == before


def test_a_cache_that_the_project_chose_or_opened_stays(bench, agent):
    (bench.home / ".npm").mkdir()
    script = f"(npm config get cache; uv cache dir; {sys.executable} -m pip cache dir) > result"
    chosen = {"sandbox": Sandbox(writable=("~/.npm",)), "project_env": {"UV_CACHE_DIR": "mine"}}

    bench.run(agent, Shell(script), Say(), **chosen)

    npm, uv, pip = (bench.worktree / "result").read_text().splitlines()
    assert (npm, uv) == (str(bench.home / ".npm"), "mine")
    assert not pip.startswith(str(bench.home))
