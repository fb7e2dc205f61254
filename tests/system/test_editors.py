"""Opening an editor or a terminal, with stand-ins that write down how they were started."""

import os
import subprocess

import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.system import editors, terminals
from tests.support.programs import use_bare_path
from tests.support.waiting import wait_until

AWKWARD = "-a $(touch ran) `b`; 'c' {line}.py"


class Programs:
    def __init__(self, folder):
        self.folder = folder

    def add(self, name, then=""):
        log = self.folder / f"{name}.log"
        script = f"""#!/bin/sh\nprintf '%s\\0' "$PWD" "$@" END > '{log}'\n{then}\n"""
        (self.folder / name).write_text(script)
        (self.folder / name).chmod(0o755)

    def started(self, name):
        """The folder, and the arguments."""
        log = self.folder / f"{name}.log"
        wait_until(lambda: log.exists() and log.read_text().endswith("END\0"), name)
        return log.read_text().split("\0")[:-2]


@pytest.fixture
def programs(tmp_path, monkeypatch, fresh_home):
    for name in ("VISUAL", "EDITOR", "TERMINAL", "SHELL"):
        monkeypatch.delenv(name, raising=False)
    return Programs(use_bare_path(tmp_path / "the bin", monkeypatch))


@pytest.fixture
def file(tmp_path):
    (tmp_path / "work tree").mkdir()
    (tmp_path / "work tree" / AWKWARD).touch()
    return tmp_path / "work tree" / AWKWARD


def open_at_12(file, setting=None):
    return editors.open_editor(str(file.parent), str(file), 12, setting)


def test_the_setting_comes_first_then_the_variables_then_the_path(programs, file, monkeypatch):
    folder = str(file.parent)
    with pytest.raises(OwlError, match="found no editor"):
        open_at_12(file)
    for name in ("code", "subl", "kate", "mine"):
        programs.add(name)

    open_at_12(file)
    monkeypatch.setenv("EDITOR", "subl -n")
    open_at_12(file)
    monkeypatch.setenv("VISUAL", str(programs.folder / "kate"))
    open_at_12(file)
    open_at_12(file, "mine --at={line} {file}")

    assert programs.started("code") == [folder, folder, "--goto", f"{file}:12"]
    assert programs.started("subl") == [folder, "-n", f"{file}:12"]
    assert programs.started("kate") == [folder, "--line", "12", str(file)]
    assert programs.started("mine") == [folder, "--at=12", str(file)]


def test_a_terminal_editor_gets_a_terminal_and_its_folder(programs, file):
    programs.add("nvim")
    with pytest.raises(OwlError, match="no terminal program"):
        open_at_12(file)
    programs.add("gnome-terminal", 'test "$1" = -- && shift && cd / && exec "$@"')

    open_at_12(file)

    assert programs.started("nvim") == [str(file.parent), "+12", str(file)]
    assert not (file.parent / "ran").exists()


def test_on_macos_the_terminal_is_given_a_script(programs, file):
    programs.add("open")
    programs.add("vim")
    terminals.start_in_terminal(
        [str(programs.folder / "vim"), str(file)], str(file.parent), "darwin"
    )
    *options, script = programs.started("open")[1:]

    subprocess.run([script], env={"PATH": os.defpath}, check=True)

    assert options == ["-a", "Terminal"]
    assert programs.started("vim") == [str(file.parent), str(file)]


def test_an_editor_that_stays_open_is_left_in_a_session_of_its_own(programs, file):
    programs.add("zed", "echo $$ > pid; while test -e pid; do sleep 0.05; done")

    open_at_12(file)

    note = file.with_name("pid")
    pid = int(wait_until(lambda: note.exists() and note.read_text()))
    session = os.getsid(pid)
    note.unlink()
    assert session == pid


@pytest.mark.parametrize(
    ("setting", "words"),
    [("absent", "cannot find"), ("'code", "cannot read"), ('""', "cannot find")],
)
def test_an_editor_that_cannot_start_is_named(programs, file, setting, words):
    with pytest.raises(OwlError, match=words):
        open_at_12(file, setting)


def test_only_what_is_in_the_worktree_is_opened(file):
    file.with_name("link").symlink_to(file.parent.parent)
    assert editors.find_within(file.parent, AWKWARD) == file
    for path in ("link", "..", "/", "absent", "a\0b"):
        with pytest.raises(OwlError, match="has no file"):
            editors.find_within(file.parent, path)
