"""The quoting that Windows needs, which is plain text and so runs anywhere."""

import os
from pathlib import Path
from subprocess import list2cmdline

import pytest

from owl_desktop.system.environment import shell_argv
from owl_desktop.system.windows.command_line import command_line, launch

AWKWARD = ['{"a": "b & c"}', "100%\nsure"]
CODEX = "node_modules/@openai/codex/bin/codex.js"


@pytest.fixture
def line(tmp_path):
    return lambda *command: command_line(list(command), str(tmp_path), str(tmp_path))


def shim(name):
    """As written by npm's cmd-shim 8, or pnpm's @zkochan/cmd-shim 7."""
    return (Path(__file__).parents[1] / f"support/shims/{name}.cmd").read_bytes().decode()


def program(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    path.chmod(0o755)
    return str(path)


def test_a_program_is_found_on_the_commands_own_path(line, tmp_path):
    found = program(tmp_path / "agent.exe")
    assert line("agent.exe", *AWKWARD) == list2cmdline([found, *AWKWARD])
    assert line("./agent.exe") == list2cmdline([found])
    with pytest.raises(FileNotFoundError):
        line("other.exe")


@pytest.mark.parametrize("manager", ["npm", "pnpm"])
def test_a_shim_for_a_program_is_bypassed(line, tmp_path, manager):
    program(tmp_path / "claude.cmd", shim(f"{manager}-program"))
    claude = program(tmp_path / "node_modules/@anthropic-ai/claude-code/bin/claude.exe")
    assert line("claude.cmd", *AWKWARD) == list2cmdline([claude, *AWKWARD])


@pytest.mark.parametrize("manager", ["npm", "pnpm"])
def test_a_shim_for_a_script_is_bypassed(tmp_path, manager):
    def line():
        return command_line(["./codex.cmd", *AWKWARD], str(tmp_path), str(tmp_path / "nodejs"))

    program(tmp_path / "codex.cmd", shim(f"{manager}-script"))
    on_path = program(tmp_path / "nodejs" / ("node.exe" if os.name == "nt" else "node"))
    assert line() == list2cmdline([on_path, tmp_path / CODEX, *AWKWARD])
    beside = program(tmp_path / "node.exe")
    assert line() == list2cmdline([beside, tmp_path / CODEX, *AWKWARD])


def test_the_script_still_gets_pnpms_node_path(tmp_path):
    program(tmp_path / "node.exe")
    command = [program(tmp_path / "codex.cmd", shim("pnpm-script"))]
    assert launch(command, ".", {})[1] == {"NODE_PATH": r"\x\node_modules"}
    assert launch(command, ".", {"NODE_PATH": "own"})[1] == {"NODE_PATH": r"\x\node_modules;own"}


def test_pnpm_may_change_the_code_page_around_the_call(line, tmp_path):
    chcp = '@"%SystemRoot%\\System32\\chcp.com" 65001 >NUL\r\n@SET "ERRORLEVEL="\r\n'
    program(tmp_path / "codex.cmd", chcp + shim("pnpm-script") + "@EXIT /B %_PNPM_EXIT_CODE%\r\n")
    node = program(tmp_path / "node.exe")
    assert line("codex.cmd", *AWKWARD) == list2cmdline([node, tmp_path / CODEX, *AWKWARD])


@pytest.mark.parametrize(
    "text",
    [
        'set CODEX_HOME=C:\\work\r\n"%~dp0\\agent.exe" %*',
        'cd C:\\work & "%~dp0\\agent.exe" %*',
        '"%~dp0\\log.exe" %*\r\n"%~dp0\\agent.exe" %*',
        '"%TOOLS%\\agent.exe" %*',
    ],
)
def test_a_batch_file_that_does_more_than_a_shim_is_run(line, tmp_path, text):
    program(tmp_path / "agent.exe")
    batch = program(tmp_path / "agent.cmd", text)
    assert line("agent.cmd", "a").endswith(f'""{batch}" "a""')


def test_another_batch_file_gets_only_what_can_be_quoted(line, tmp_path):
    batch = program(tmp_path / "agent.bat")
    assert line("agent.bat", "a & b", "c\\").endswith(f'""{batch}" "a & b" "c\\\\""')
    for argument in AWKWARD:
        with pytest.raises(OSError, match="batch file cannot be given"):
            line("agent.bat", argument)


def test_a_line_for_the_shell_keeps_its_own_quotes(line):
    assert line(*shell_argv('"my agent" --yes')).endswith(' ""my agent" --yes"')
