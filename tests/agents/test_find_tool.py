import os
import shutil

import pytest

from owl_desktop.agents.registry import driver_named
from owl_desktop.core.accounts import Account


def script(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def find(bench, tool, program, **env):
    account = Account(id=1, name="work", driver=tool, program=str(program))
    return driver_named(tool).find_tool(bench.identity(account, **env))


def test_a_program_that_is_not_where_the_account_says_is_a_problem(bench, tool):
    found = find(bench, tool, "/no/such/program")

    assert "/no/such/program" in found.problem
    assert "owl account set work --program" in str(found.remedy)


def test_a_program_that_does_not_start_is_a_problem_until_it_is_replaced(bench, tool):
    program = script(bench.root / "program", "echo 'node: not found' >&2; exit 127")
    assert "does not start (node: not found)" in find(bench, tool, program).problem

    os.utime(script(program, "true"), (0, 0))
    assert find(bench, tool, program).problem is None


def test_finding_a_program_again_starts_no_process(bench, tool):
    starts = bench.root / "starts"
    program = script(bench.root / "program", f"echo started >> {starts}")
    first = find(bench, tool, program)
    starts.unlink()

    assert find(bench, tool, program) == first
    assert not starts.exists()


@pytest.mark.parametrize(
    ("bubblewrap", "words"),
    [(None, "needs bubblewrap and socat"), ("echo 'No permission'; exit 1", "(No permission)")],
)
def test_an_unusable_claude_sandbox_stops_only_projects_that_want_it(bench, bubblewrap, words):
    program = script(bench.root / "bin/program", "true")
    program.with_name("socat").symlink_to(shutil.which("socat"))
    if bubblewrap:
        script(program.with_name("bwrap"), bubblewrap)
    found = find(bench, "claude", program, PATH=str(program.parent))

    assert (found.problem, found.sandboxed) == (None, False)
    assert words in found.sandbox_problem
    assert "turn the sandbox off" in found.sandbox_problem


def test_an_unusable_codex_sandbox_stops_only_projects_that_want_it(bench):
    found = find(bench, "codex", script(bench.root / "program", '[ "$1" != sandbox ]'))

    assert (found.problem, found.sandboxed) == (None, False)
    assert "sandbox cannot start (exit status 1)" in found.sandbox_problem
