from functools import partial

from owl_desktop.control.jobs import AcceptJob, DropJob, ListJobs
from owl_desktop.core.projects import Delivery
from owl_desktop.gui.context import PageName
from tests.support.forms import fill
from tests.support.gui import rows


def test_a_job_appears_the_moment_that_it_finishes(gui):
    gui.run(gui.add_job("Finish me"))
    page = gui.open("History")
    gui.wait_for_text("Nothing has finished yet")
    gui.send(AcceptJob(1))
    ((job, outcome, _, work, _),) = gui.wait_until(lambda: rows(page.table))
    assert (job, work) == ("Finish me\n#1 · api", "1 commit\n+1 −0")
    assert outcome.startswith("Branch kept")


def test_search_looks_into_prompts(gui):
    for prompt in ("One\nabout invoices", "Two\nabout 100% of logins"):
        gui.send(DropJob(gui.add_job(prompt)))
    page = gui.open("History")
    gui.press("Ctrl+F")
    gui.type("100%")
    gui.wait_until(lambda: page.table.rows.keys == [2])
    gui.type("x")
    gui.wait_for_text("No finished Job matches")


def test_the_filters_tell_projects_apart_and_merged_from_kept(gui):
    for project, delivery in (("api", "merge"), ("api", "keep"), ("site", "merge")):
        gui.send(AcceptJob(gui.run(gui.add_job(project=project)).id, Delivery(delivery)))
    table = gui.open("History").table
    for filters, ids in (
        ({"Outcome": "Merged"}, {1, 3}),
        ({"Project": "api"}, {1}),
        ({"Outcome": "Branch kept"}, {2}),
    ):
        fill(gui, filters)
        gui.wait_until(lambda ids=ids: set(table.rows.keys) == ids)
        assert all(row[1].startswith(gui.find("Outcome").currentText()) for row in rows(table))
    fill(gui, {"Project": "site"})
    gui.wait_for_text("Try another Project or outcome.")


def test_a_dropped_job_can_be_restored_or_added_again(gui):
    gui.send(DropJob(gui.add_job("Once more\nwith feeling", project="site")))
    gui.open("History")
    gui.click("Duplicate…")
    gui.click("Add Job", gui.dialog())
    gui.wait_for_text("Added #2", gui.window)
    assert (gui.job(2).prompt, gui.job(2).project) == ("Once more\nwith feeling", "site")
    gui.click("Restore")
    gui.wait_until(lambda: gui.queue == [1, 2])


def test_older_jobs_load_on_scrolling_to_the_end(gui, monkeypatch):
    monkeypatch.setattr("owl_desktop.gui.history._BATCH", 15)
    for job_id in gui.add_many(20):
        gui.link.send(DropJob(job_id))
    gui.wait_until(lambda: not gui.queue)
    page = gui.open("History")
    gui.wait_for_text("The latest 15 Jobs")
    gui.settle()
    gui.press("End")
    gui.wait_until(lambda: len(page.table.rows.keys) == 20)


def test_an_answer_that_comes_after_the_page_was_left_does_not_take_the_keyboard(gui):
    gui.add_project()
    gui.open("Queue")
    leave = partial(gui.context.open_setting, "min_free_disk")
    gui.link.sent.connect(lambda _, command: isinstance(command, ListJobs) and leave())
    gui.window.show_page(PageName.HISTORY)
    history = gui.window.shown
    gui.wait_until(lambda: history.empty.isVisibleTo(history) and not gui.link.is_waiting)
    gui.settle()

    assert gui.find("Least free disk").hasFocus()
