"""Handing a conversation over in New Job, and the button that takes it back."""

import shlex

from PySide6.QtWidgets import QComboBox

from owl_desktop.control.accounts import AccountOptions, AddAccount
from owl_desktop.core.conversations.records import Conversation, RunConversation
from owl_desktop.runs.execution import conversation
from owl_desktop.runs.orders import ConversationBegan
from tests.support.forms import see
from tests.support.programs import use_bare_path
from tests.support.recorded import record
from tests.support.repositories import write


def test_new_job_hands_over_one_of_the_projects_conversations(gui, fresh_home):
    gui.send(AddAccount("day", "claude", AccountOptions(program="/nowhere/claude")))
    repo = gui.add_project(account="day")
    gui.add_project("web")
    older, file = record("claude", fresh_home, repo, "Why is <b>login</b> slow?", at=1e9)
    record("claude", fresh_home, repo, "Rename the module", at=1.1e9)
    write(repo, {"a.txt": "half done\n"})
    gui.open("Queue")
    gui.press("Ctrl+N")
    form = gui.dialog()
    box = gui.find("Carry on", QComboBox)

    form.fill({"project": "web"})
    gui.settle()
    assert box.count() == 1
    form.fill({"prompt": "Carry on", "project": "api"})
    gui.wait_until(lambda: box.count() == 3)
    assert box.itemText(2).endswith("Why is <b>login</b> slow?")
    box.setCurrentIndex(2)
    gui.click("Take my uncommitted changes along")
    form.activated.emit()
    gui.settle()

    file.rename(hidden := file.with_suffix(".away"))
    gui.press("Ctrl+Return")
    assert "has no conversation" in gui.wait_until(lambda: form.error("conversation"))
    hidden.rename(file)
    gui.press("Ctrl+Shift+Return")
    see(gui, "Added #1")
    assert (gui.job(1).handover.conversation, gui.job(1).handover.files) == (older.id, 1)

    gui.type("Something else")
    gui.press("Ctrl+Return")
    gui.wait_until(lambda: gui.queue == [1, 2])
    assert gui.job(2).handover is None


def test_a_button_opens_the_talk_in_a_terminal(gui, tmp_path, monkeypatch):
    programs, noted = use_bare_path(tmp_path / "bin", monkeypatch), tmp_path / "noted"
    write(programs, {"my-terminal": f'#!/bin/sh\necho "$@" > {shlex.quote(str(noted))}\n'})
    monkeypatch.setenv("TERMINAL", str(programs / "my-terminal"))
    afresh = conversation._Conversing.start_afresh

    def with_a_conversation(self):
        own = Conversation(driver="claude", id="1", folder=str(tmp_path))
        self._attempt.reporter.tell(ConversationBegan(RunConversation(own)))
        return afresh(self)

    without, job_id = gui.add_job(does="true"), gui.add_job(does="true")
    assert "talk" not in gui.run(without).actions
    monkeypatch.setattr(conversation._Conversing, "start_afresh", with_a_conversation)
    job = gui.run(job_id)
    gui.context.open_job(job_id)
    gui.wait_until(lambda: gui.window.shown.detail)

    gui.press("Shift+T")

    said = gui.wait_until(lambda: noted.exists() and noted.read_text())
    assert job.worktree in said
    assert f"OWL_HOME={gui.context.paths.data} " in said
    assert f"-m owl_desktop jobs talk {job_id} " in said
