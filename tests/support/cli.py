"""The `owl` command inside the test's process, on real files or a real terminal."""

import fcntl
import json
import os
import pty
import re
import shlex
import sqlite3
import struct
import sys
import tempfile
import termios
import tty
from concurrent.futures import ThreadPoolExecutor
from contextlib import (
    ExitStack,
    closing,
    contextmanager,
    redirect_stderr,
    redirect_stdout,
    suppress,
)
from typing import NamedTuple
from unittest.mock import patch

import click
import pytest

from owl_desktop.cli.root import owl as root
from owl_desktop.system.paths import Paths
from tests.support.repositories import make_repository
from tests.support.waiting import wait_until

# An Agent that runs the second line of its prompt as a shell command.
AGENT = "sed -n 2p | sh"
WRITES = "echo new > new.txt; echo Wrote it."
ASKS = "echo 'Which database?' > .owl/blocked.md"
FAILS = "echo It broke.; exit 3"
KEEPS_WORKING = "echo Working.; sleep 600"


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def words(self):
        """The output, however it was spaced and wrapped."""
        return " ".join(self.out.split())


class Cli:
    """Calling it runs a command, which must exit with `status`. OWL_HOME must be set."""

    def __init__(self, folder):
        self.folder = folder
        self.paths = Paths.current()

    def __call__(self, *args, stdin=b"", status=0, columns=None):
        """With `columns`, the output goes to a terminal that wide."""
        with ExitStack() as stack:
            source = stack.enter_context(tempfile.TemporaryFile("w+"))
            source.buffer.write(stdin.encode() if isinstance(stdin, str) else stdin)
            source.seek(0)
            stack.enter_context(patch.object(sys, "stdin", source))
            out = stack.enter_context(_capturing(redirect_stdout, columns))
            err = stack.enter_context(_capturing(redirect_stderr, columns))
            with pytest.raises(SystemExit) as ending:
                root.main([str(arg) for arg in args], prog_name="owl")
        result = Result(ending.value.code, out.decode(), err.decode())
        assert status in (None, result.status), f"owl {args}: {result}"
        assert "fault of its own" not in result.err, (self.paths.logs / "cli-fault.log").read_text()
        assert "into a bug" not in result.err, self.paths.app_log.read_text()
        return result

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).out)

    def add_project(self, name, *options):
        repository = make_repository(self.folder / name)
        self("project", "add", repository, *options)
        return repository

    def add(self, title, *options, does=WRITES, project="api"):
        return self.json("add", f"{title}\n{does}", "--project", project, *options)["id"]

    def job(self, job_id):
        return self.json("jobs", "show", job_id)

    def wait_for(self, job_id, condition):
        return wait_until(lambda: condition(self.job(job_id)), lambda: self.job(job_id))

    def queue(self):
        return [job["id"] for job in self.json("queue", "list")]

    def stored(self):
        """Everything that a command could change."""
        with closing(sqlite3.connect(f"{self.paths.database.as_uri()}?mode=ro", uri=True)) as db:
            rows = [row for row in db.iterdump() if 'INTO "receipts"' not in row]
        config = self.paths.config_file
        return rows, config.read_text() if config.exists() else None


@contextmanager
def _capturing(redirect, columns):
    """Yields bytes that are complete once the block has ended."""
    reader, writer = pty.openpty() if columns else os.pipe()
    if columns:
        tty.setraw(writer)
        fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("HHHH", 40, columns, 0, 0))
    captured = bytearray()

    def drain():
        with suppress(OSError):  # which is how a terminal says that it was closed
            while chunk := os.read(reader, 65536):
                captured.extend(chunk)
        os.close(reader)

    with ThreadPoolExecutor(1) as pool, os.fdopen(writer, "w", encoding="utf-8") as stream:
        pool.submit(drain)
        with redirect(stream):
            yield captured


def commands(group=root, path=()):
    """Every group and command under `owl`, each with the words that name it."""
    context = click.Context(group)
    names = group.list_commands(context) if group is root else group.commands
    for name in names:
        command = group.get_command(context, name)
        yield (*path, name), command
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


def examples_in(text):
    """The arguments of each `owl` command in some lines of shell."""
    found = re.findall(r"""(?<![\w/])owl ((?:'[^']*'|"[^"]*"|[^'"|<>&#)\n])+)""", text)
    return [shlex.split(line) for line in found]


def parse(arguments):
    """Reads a command line as `owl` would, and runs nothing."""
    command, context = root, None
    while isinstance(command, click.Group):
        context = click.Context(command, parent=context)
        _, command, arguments = command.resolve_command(context, arguments)
    command.make_context(command.name, arguments, parent=context)
