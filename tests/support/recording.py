"""Runs a check under a Recorder, in a checkout made for the test."""

import os
import subprocess
import tempfile
import textwrap
from pathlib import Path

from owl_desktop.runs.evidence.runners import Recorder


class Checkout:
    def __init__(self, tmp_path):
        self.outside = tmp_path
        self.path = tmp_path / "the checkout"
        self.path.mkdir()
        self.env = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        self.env.pop("OWL_RESULTS", None)

    def write(self, files):
        for name, content in files.items():
            file = self.path / name
            file.parent.mkdir(parents=True, exist_ok=True)
            is_text = isinstance(content, str)
            file.write_bytes(textwrap.dedent(content).encode() if is_text else content)

    def run(self, command, env=None, start="."):
        """Runs the command without Owl."""
        return subprocess.run(
            ["sh", "-c", command],
            cwd=self.path / start,
            env=env or self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )

    def check(self, command, junit=(), start="."):
        """Returns each test's status, and keeps the rest of what happened."""
        folder = Path(tempfile.mkdtemp(prefix="Owl's folder ", dir=self.outside))
        recorder = Recorder(folder, self.path, self.path / start, junit)
        done = self.run(command, recorder.equip(self.env, command), start)
        self.status, self.output = done.returncode, done.stdout
        report = recorder.read()
        self.is_partial = report and report.is_partial
        return report and report.tests
