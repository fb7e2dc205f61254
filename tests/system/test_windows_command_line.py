"""The quoting that Windows needs, which is plain text and so runs anywhere."""

from subprocess import list2cmdline

import pytest

from owl_desktop.system.environment import shell_argv
from owl_desktop.system.windows.command_line import command_line

AWKWARD = ['{"a": "b & c"}', "100%\nsure"]


@pytest.fixture
def line(tmp_path):
    return lambda *command: command_line(list(command), str(tmp_path), str(tmp_path))


def program(path, text=""):
    path.write_bytes(text.encode())
    path.chmod(0o755)
    return str(path)


def test_a_program_is_found_on_the_commands_own_path(line, tmp_path):
    found = program(tmp_path / "agent.exe")
    assert line("agent.exe", *AWKWARD) == list2cmdline([found, *AWKWARD])
    assert line("./agent.exe") == list2cmdline([found])
    with pytest.raises(FileNotFoundError):
        line("other.exe")


def test_npms_batch_file_for_a_program_is_bypassed(line, tmp_path):
    program(tmp_path / "agent.cmd", '@ECHO off\r\n"%dp0%\\node_modules\\agent.exe"   %*\r\n')
    target = str(tmp_path / "node_modules" / "agent.exe")
    assert line("agent.cmd", *AWKWARD) == list2cmdline([target, *AWKWARD])


def test_npms_batch_file_for_a_script_is_bypassed(line, tmp_path):
    shim = 'SET "_prog=%dp0%\\node.exe"\r\n"%_prog%"  "%dp0%\\node_modules\\cli.js" %*\r\n'
    program(tmp_path / "agent.cmd", shim)
    node, script = program(tmp_path / "node.exe"), str(tmp_path / "node_modules" / "cli.js")
    assert line("agent.cmd", *AWKWARD) == list2cmdline([node, script, *AWKWARD])


def test_another_batch_file_gets_only_what_can_be_quoted(line, tmp_path):
    batch = program(tmp_path / "agent.bat")
    assert line("agent.bat", "a & b", "c\\").endswith(f'""{batch}" "a & b" "c\\\\""')
    for argument in AWKWARD:
        with pytest.raises(OSError, match="batch file cannot be given"):
            line("agent.bat", argument)


def test_a_line_for_the_shell_keeps_its_own_quotes(line):
    assert line(*shell_argv('"my agent" --yes')).endswith(' ""my agent" --yes"')
