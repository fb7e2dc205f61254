"""A user who works in the real `claude` or `codex`, in a terminal, against the mock."""

import fcntl
import json
import os
import pty
import re
import struct
import subprocess
import termios
import threading
from contextlib import suppress

from owl_desktop.core.text import printable
from tests.support.agents import PROGRAMS
from tests.support.mock_api import Say
from tests.support.waiting import wait_until

# What each tool shows once it takes input.
_READY = {"claude": "❯", "codex": "›"}
_ANSWERS = {b"\x1b[6n": b"\x1b[1;1R", b"\x1b[c": b"\x1b[?62c"}


class Terminal:
    """A program on a terminal of its own. Leaving the block hangs up on it."""

    def __init__(self, argv, env, cwd=None):
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 200, 0, 0))
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *map(str, argv)],
            env={**env, "TERM": "xterm-256color"},
            cwd=cwd,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
        )
        os.close(theirs)
        self._printed = bytearray()
        self._reader = threading.Thread(target=self._read)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, 9)
        self.process.wait()
        self._reader.join()
        os.close(self._ours)

    def _read(self):
        with suppress(OSError):  # which is how a terminal says that it was closed
            while chunk := os.read(self._ours, 65536):
                self._printed += chunk
                for question in (each for each in _ANSWERS if each in chunk):
                    os.write(self._ours, _ANSWERS[question])

    @property
    def text(self):
        """All that it has printed, without drawings, or the spaces that a tool may skip over."""
        return re.sub(r"[\s─\u2800-\u28ff]", "", printable(self._printed.decode(errors="replace")))

    def see(self, words):
        wait_until(lambda: words.replace(" ", "") in self.text, lambda: (words, self.text[-900:]))

    def type(self, keys):
        os.write(self._ours, keys.encode())

    def wait(self):
        wait_until(lambda: self.process.poll() is not None, lambda: self.text[-900:])
        return self.process.returncode

    def say(self, agent, words, *steps):
        """Sends a message in the tool, and waits for the last step's answer."""
        self.see(_READY[agent.tool])
        agent.api.play(*steps)
        asked = len(agent.api.requests)
        self.type(f"\x1b[200~{words}\x1b[201~")
        self.see(words[-8:])
        self._enter_until(lambda: len(agent.api.requests) > asked)
        self.see(steps[-1].text)

    def leave(self):
        self.type("\x1b[200~/exit\x1b[201~")
        self._enter_until(lambda: self.process.poll() is not None)
        return self.process.returncode

    def _enter_until(self, condition):
        """Just after a paste, the tools take Enter as part of it."""
        wait_until(lambda: condition() or self.type("\r"), lambda: self.text[-900:])


def settle_in(agent, repository):
    """Answers the questions that a tool asks when it is first used in a repository."""
    if agent.tool == "claude":
        trusted = {str(repository): {"hasTrustDialogAccepted": True}}
        state = {"hasCompletedOnboarding": True, "theme": "dark", "projects": trusted}
        agent.folder.with_name(".claude.json").write_text(json.dumps(state))
    else:
        agent.configure("check_for_update_on_startup = false\nfeatures.plugins = false")
        config = agent.folder / "config.toml"
        # In a terminal, Codex would ask ChatGPT about the login, which the mock cannot answer.
        text = config.read_text().replace("requires_openai_auth = true", "")
        config.write_text(f'{text}[projects."{repository}"]\ntrust_level = "trusted"\n')


def open_tool(agent, cwd, *options, **env):
    alone = ["--no-daemon"] if agent.tool == "codex" else []
    return Terminal([PROGRAMS[agent.tool], *alone, *options], os.environ | agent.env | env, cwd)


def converse(agent, cwd, words, *steps, options=()):
    """A conversation with no terminal, which is quicker. Returns its id."""
    agent.api.play(*steps or [Say("Understood.")])
    argv = {
        "claude": ["--print", "--output-format=json", *options],
        "codex": ["exec", "--json", *options, "-"],
    }
    done = subprocess.run(
        [PROGRAMS[agent.tool], *argv[agent.tool]],
        env=os.environ | agent.env,
        cwd=cwd,
        input=words,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done
    return re.search(r'"(?:session|thread)_id":"([^"]+)"', done.stdout)[1]


def recorded(agent):
    """The tool's conversations: the file of each, by its id."""
    pattern = "projects/*/*.jsonl" if agent.tool == "claude" else "sessions/*/*/*/*.jsonl"
    return {file.stem[-36:]: file for file in agent.folder.glob(pattern)}


def bytes_of(checkout):
    """Every file of a checkout, with its index and its HEAD."""
    files = [each for each in checkout.rglob("*") if ".git" not in each.parts and each.is_file()]
    files += [checkout / ".git/index", checkout / ".git/HEAD"]
    return {each: (each.read_bytes(), each.stat().st_mtime_ns) for each in files}
