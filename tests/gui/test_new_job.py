import pytest

from tests.support.gui import Gui
from tests.support.user import path_with_pinned_agents


def open_form(gui):
    gui.open("Queue")
    gui.press("Ctrl+N")
    return gui.dialog()


@pytest.mark.parametrize("key", ["Ctrl+Return", "Ctrl+Enter"])
def test_a_prompt_and_one_key_queue_a_job(gui, key):
    gui.add_project()
    open_form(gui)
    gui.type("Fix the login")
    gui.press(key, key)
    gui.wait_for_text("Added #1 at position 1.", gui.window)
    assert (gui.job(1).prompt, gui.queue) == ("Fix the login", [1])
    assert open_form(gui).texts()["prompt"] == ""


def test_the_folded_options_reach_the_job(gui):
    gui.add_job()
    form = open_form(gui)
    chosen = {"ttl": "3", "timeout": "1h30m", "after": "#1", "plan": "yes", "manual": "yes"}
    form.fill({"prompt": "Later", **chosen})
    assert "Set: After Job, Runs allowed, Timeout, Plan first" in gui.texts()
    gui.press("Ctrl+Return")
    gui.wait_for_text("Added #2 in the Backlog.", gui.window)
    job = gui.job(2)
    assert (job.ttl, job.timeout_seconds, job.after, job.plan) == (3, 5400, 1, True)


@pytest.mark.parametrize(
    ("field", "text"),
    [("prompt", " "), ("ttl", "0"), ("after", "#99"), ("base", "nowhere"), ("key", "taken")],
)
def test_a_mistake_is_shown_beside_its_field_and_nothing_is_lost(gui, field, text):
    gui.add_job(key="taken")
    form = open_form(gui)
    form.fill({"prompt": "Keep me", field: text})
    typed = form.texts()
    gui.press("Ctrl+Return")
    assert gui.wait_until(lambda: form.error(field), gui.texts) in gui.texts()
    assert form.inputs[field].hasFocus()
    assert (form.texts(), gui.queue) == (typed, [1])


def test_a_draft_survives_closing_and_a_restart(qapp, tmp_path):
    with Gui(tmp_path) as gui:
        gui.add_project()
        open_form(gui)
        gui.type("Half a")
        gui.press("Esc")
        open_form(gui)
        gui.type(" thought")
    with Gui(tmp_path) as gui:
        assert open_form(gui).texts()["prompt"] == "Half a thought"


def test_a_damaged_draft_gives_an_empty_form(gui):
    gui.add_project()
    (gui.paths.data / "draft.json").write_bytes(b'{"prompt": \xff')
    assert open_form(gui).texts()["prompt"] == ""


def test_editing_changes_only_what_was_typed_and_leaves_the_draft(gui):
    before = gui.job(gui.add_job("Old words", ttl=4))
    open_form(gui)
    gui.type("My draft")
    gui.press("Esc", "Down", "F2")
    gui.dialog()
    gui.type(", and new")
    gui.press("Ctrl+Return")
    gui.wait_for_text("Saved #1.", gui.window)
    after = gui.job(1)
    assert after.title == after.prompt == "Old words, and new"
    assert (after.ttl, after.base, after.retries) == (4, before.base, before.retries)
    assert open_form(gui).texts()["prompt"] == "My draft"


def test_with_no_project_it_says_to_add_one(gui, monkeypatch):
    monkeypatch.setenv("PATH", path_with_pinned_agents())
    gui.open()
    gui.press("Ctrl+N")
    gui.wait_for_text("A Job belongs to a Project")
