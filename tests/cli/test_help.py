import shlex
import subprocess

import click
import pytest

from owl_desktop import __version__
from owl_desktop.cli.root import owl as root
from tests.support.cli import commands, examples_in, parse
from tests.support.owl_process import OWL


def test_every_command_has_examples_that_it_accepts():
    for path, command in [((), root), *commands()]:
        examples = examples_in(command.epilog or "")
        assert examples, path
        for example in examples:
            parse(example)


def test_every_command_and_option_says_what_it_is_for():
    for path, command in commands():
        options = [param for param in command.params if isinstance(param, click.Option)]
        assert all([command.help, *(option.help for option in options)]), path


def test_help_lists_every_command_whole_and_is_also_a_word(bare):
    listed = bare("--help").out

    assert all(f"\n  {path[0]} " in listed for path, _ in commands())
    assert "...\n" not in listed.partition("\n")[2] + bare("jobs", "-h").out.partition("\n")[2]
    assert bare("help").out == listed
    assert bare("help", "jobs", "show").out == bare("jobs", "show", "--help").out


def test_the_version_is_printed(bare):
    assert bare("--version").out == f"owl {__version__}\n"


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sta", ["status", "start"]),
        ("jobs re", ["reopen", "restore", "retry", "review"]),
        ("add -p A", ["api"]),
    ],
)
def test_bash_completes_commands_and_names(owl, tmp_path, typed, offered):
    program = tmp_path / "owl"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(OWL)} "$@"\n')
    program.chmod(0o755)
    script = f"""
        {owl("completion", "bash").out}
        COMP_WORDS=(owl {typed}) COMP_CWORD={len(typed.split())}
        _owl_completion {program}
        echo "${{COMPREPLY[@]}}"
    """

    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, check=True)

    assert done.stdout.split() == offered
