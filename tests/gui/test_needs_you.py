from tests.support.gui import FAILS, asks, rows, writes


def test_an_empty_page_says_what_would_come_here(gui):
    gui.add_project()
    gui.open("Needs you")
    assert "Nothing needs you" in gui.texts()


def test_an_answer_reaches_the_job_and_queues_it_again(gui):
    gui.run(gui.add_job(does=asks("## Question\n\nWhich **table**?")))
    page = gui.open("Needs you")
    gui.wait_until(lambda: page.card.question.toPlainText() == "Question\nWhich table?")
    gui.wait_until(lambda: rows(page.blocked.table)[0][1] == "Question\nWhich table?")
    gui.find("Send answer")
    gui.find("Answer").setFocus()
    gui.type("Billing's.")
    gui.press("Ctrl+Return")
    assert gui.wait_for_state(1, "pending").notes == ("Billing's.",)
    assert "Nothing needs you" in gui.texts()


def test_an_unsent_answer_stays_with_its_job(gui):
    for question in ("One?", "Two?"):
        gui.run(gui.add_job(does=asks(question)))
    page = gui.open("Needs you")
    gui.find("Answer").setPlainText("For the first")
    gui.press("Down")
    assert page.card.reply.text.toPlainText() == ""
    gui.press("Up")
    gui.wait_until(lambda: page.card.reply.text.toPlainText() == "For the first")


def test_a_failed_check_shows_its_output(gui):
    gui.add_project(checks=("test ! -e new || { echo 'Expected 3'; false; }",))
    gui.run(gui.add_job(does=writes({"new": ""}), retries=0))
    page = gui.open("Needs you")
    gui.wait_until(lambda: page.card.trouble.toPlainText().endswith("\tExpected 3"))
    gui.wait_until(lambda: rows(page.blocked.table)[0][1].startswith("Check failed"))


def test_an_exhausted_job_shows_its_runs_and_extends_to_its_old_place(gui):
    gui.run(gui.add_job(does=f"{writes({'new': 'x'})}\n{FAILS}", ttl=1))
    gui.add_job()
    page = gui.open("Needs you")
    gui.wait_until(lambda: rows(page.exhausted.table)[0][1] == "1 Run failed\n1 commit, +1 −0")
    gui.wait_until(lambda: page.card.trouble.toPlainText().startswith("Run 1 failed after"))
    assert "It broke." in page.card.trouble.toPlainText()
    page.card.reply.runs.setValue(3)
    gui.find("Note").setPlainText("Try less.")
    gui.press("Ctrl+Return")
    assert gui.wait_for_state(1, "pending").ttl == 3
    assert gui.job(1).notes == ("Try less.",)
    assert gui.queue == [1, 2]


def test_the_arrows_pass_between_the_tables_and_either_can_be_decided(gui):
    gui.run(gui.add_job(does=asks("Why?")))
    gui.run(gui.add_job(does=FAILS, ttl=1))
    gui.open("Needs you")
    gui.press("Down")
    gui.click("Accept as it is")
    gui.click("Accept", gui.dialog())
    gui.wait_for_state(2, "done")
    gui.click("Drop")
    gui.wait_for_state(1, "cancelled")


def test_a_job_whose_parent_was_dropped_says_so(gui):
    gui.add_job(after=gui.add_job())
    gui.open("Queue")
    gui.press("Down", "Del")
    gui.wait_for_state(2, "blocked")
    page = gui.open("Needs you")
    gui.wait_until(lambda: "#1" in page.card.trouble.toPlainText())
