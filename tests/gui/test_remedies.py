import pytest
from PySide6.QtWidgets import QApplication

from owl_desktop.control.accounts import AccountOptions, AddAccount, ProbeAccount
from owl_desktop.control.app import Pause
from owl_desktop.control.jobs import DropJob, RetryJob, StartJob
from owl_desktop.core import remedies
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import JobState
from owl_desktop.core.remedy import Remedy, RemedyCode
from owl_desktop.gui.context import PageName
from owl_desktop.gui.remedies import RemedyButton
from tests.support.gui import FAILS, rows
from tests.support.ports import SERVES, is_free, port_in

NO_BUTTON = (
    remedies.ASK,
    remedies.OPEN_APP,
    remedies.QUIT_APP,
    remedies.LIST_JOBS,
    remedies.LIST_RULES,
)
LOGIN = Remedy(RemedyCode.SIGN_IN, "Sign in", ("owl",), account="personal")
DIALOGS = {
    remedies.ADD_ACCOUNT: "Add an Account",
    remedies.ADD_PROJECT: "Add a Project",
    LOGIN: "Sign in to personal",
    remedies.try_project("api"): "Try it",
    remedies.extend_job(1): "Extend",
    remedies.retry_job(1): "Retry",
    remedies.detach_job(1): "Let #1 stand alone?",
    remedies.edit_job(1, "model", "--model", "MODEL"): "Edit #1",
}
FIELDS = {
    remedies.edit_account("personal", "weekly_ceiling", "--weekly", "99"): "The week",
    remedies.edit_project("api", "max_parallel", "--max-parallel", "2"): "Runs at once",
    remedies.change_setting("min_free_disk", "1"): "Least free disk",
}
STARTS = (remedies.start_job(1), remedies.end_frozen_run(1))
TESTED_SINGLY = {
    *(RemedyCode.RESUME, RemedyCode.START_SHIFT, RemedyCode.REVIEW_JOBS),
    *(RemedyCode.SHOW_JOB, RemedyCode.RESTORE_JOB, RemedyCode.STOP_JOB),
    RemedyCode.CHECK_ACCOUNT,
    RemedyCode.QUEUE_JOB,  # in evening/test_good_night.py
    *(RemedyCode.CHECK_JOB, RemedyCode.REOPEN_JOBS),  # in review/test_landing.py
}


def each_of(cases):
    return pytest.mark.parametrize("remedy", cases, ids=lambda remedy: remedy.code.value)


@pytest.fixture
def press(gui):
    """Presses a remedy's button, in the toast of a refusal."""
    gui.add_job(manual=True)
    gui.open("History")

    def press(remedy):
        gui.link.refused.emit(OwlError("No.", remedy=remedy))
        gui.click(remedy.label, gui.window.toast)

    return press


def test_a_remedy_probes_an_account(gui, press):
    sent = []
    gui.link.sent.connect(lambda _ticket, command: sent.append(command))
    press(remedies.check_account("personal"))

    gui.wait_until(lambda: ProbeAccount("personal") in sent, "the probe to be sent")


def test_every_code_is_tested_here():
    listed = {remedy.code for remedy in (*NO_BUTTON, *DIALOGS, *FIELDS, *STARTS)}

    assert listed | TESTED_SINGLY == set(RemedyCode)


def test_a_remedy_that_means_nothing_in_the_window_has_no_button(gui):
    gui.open()
    for remedy in (*NO_BUTTON, None):
        gui.link.refused.emit(OwlError("No.", remedy=remedy))
        assert gui.window.toast.isVisible()
        assert gui.window.toast.findChild(RemedyButton).isHidden()


@each_of(DIALOGS)
def test_a_remedy_opens_its_dialog(gui, press, remedy):
    press(remedy)

    assert gui.dialog().windowTitle() == DIALOGS[remedy]


@each_of(FIELDS)
def test_a_remedy_that_loosens_a_limit_only_goes_to_its_field(gui, press, remedy):
    before = gui.link.snapshot.world

    press(remedy)

    if remedy.code is not RemedyCode.CHANGE_SETTING:
        gui.dialog()
    assert gui.find(FIELDS[remedy]).hasFocus()
    gui.settle()
    after = gui.link.snapshot.world
    assert (after.accounts, after.projects) == (before.accounts, before.projects)
    assert after.settings == before.settings


@each_of(STARTS)
def test_a_remedy_starts_a_job(gui, press, remedy):
    press(remedy)

    gui.wait_until(lambda: gui.job(1).state is JobState.REVIEW, "the Run to end")


def test_a_shift_starts_only_once_its_length_is_chosen(gui, press):
    press(remedies.START_SHIFT)
    gui.settle()
    assert gui.link.snapshot.shifts() == ()

    gui.press("Down", "Return")

    gui.wait_until(lambda: gui.link.snapshot.shifts(), "a Shift")
    assert QApplication.activePopupWidget() is None


def test_the_port_of_a_frozen_run_is_shown_beside_a_button_that_frees_it(gui, tmp_path):
    gui.send(StartJob(gui.add_job(does=f"{SERVES} {tmp_path}/port")))
    port = port_in(tmp_path / "port")
    page = gui.open("Queue")

    gui.send(Pause())

    gui.wait_for_text(f"#1 is frozen and holds port {port}.")
    gui.wait_until(lambda: f"Holds port {port}" in str(rows(page.table)), "its row to say so")
    gui.click("Stop #1")
    gui.wait_until(lambda: is_free(port) and page.ports.isHidden(), "the port to be free")


def test_remedies_resume_and_restore(gui, press):
    gui.send(Pause()), gui.send(DropJob(1))

    press(remedies.RESUME), press(remedies.restore_job(1))

    gui.wait_until(lambda: gui.job(1).state is JobState.PENDING, "the Job to return")
    assert not gui.link.snapshot.world.mode.paused


def test_remedies_go_to_the_review_and_to_a_job(gui, press):
    press(remedies.review_jobs("api"))
    assert gui.window.page_name is PageName.REVIEW

    press(remedies.show_job(1))
    gui.wait_for_text("Do the work")


def test_a_job_stands_alone_once_that_is_confirmed(gui, press):
    child = gui.add_job(after=1)

    press(remedies.detach_job(child))
    assert gui.job(child).after == 1
    gui.click("Stand alone", gui.dialog())

    gui.wait_until(lambda: gui.job(child).after is None, "the Job to stand alone")


def test_a_remedy_for_an_account_that_is_gone_says_so(gui, press):
    press(remedies.edit_account("gone", "program"))

    gui.wait_for_text("There is no Account named “gone”")


def test_the_toast_of_a_refused_command_offers_its_remedy(gui):
    gui.run(gui.add_job(does=FAILS, ttl=1))
    gui.open("Queue")

    gui.link.send(RetryJob(1))
    gui.click("Give it more Runs")
    gui.click("Extend", gui.dialog())

    gui.wait_until(lambda: gui.job(1).state is JobState.PENDING, "the Job to be queued")


def test_a_missing_program_has_its_button_on_the_accounts_page_and_in_the_findings(gui):
    gui.add_project()
    gui.send(AddAccount("work", "claude", AccountOptions(program="/no/such/program")))
    gui.open("Accounts").table.select("work")
    gui.click("Say where it is")
    gui.dialog()
    assert gui.find("Program").hasFocus()
    gui.press("Esc")

    gui.open("Settings")
    gui.press("Alt+5")
    gui.click("Say where it is")

    gui.dialog()
    assert gui.find("Program").hasFocus()


def test_a_waiting_job_has_its_remedy_in_its_menu_and_its_detail(gui):
    parent = gui.add_job("The parent")
    child = gui.add_job("The child", after=parent)
    table = gui.open("Queue").table
    table.select(child)
    [show] = [each for each in table.menu.actions() if each.text() == f"Show #{parent}"]
    show.trigger()
    gui.wait_for_text("The parent", gui.find("Job detail"))

    gui.context.open_job(child)
    gui.wait_for_text("The child", gui.find("Job detail"))
    gui.click(f"Show #{parent}")

    gui.wait_for_text("The parent", gui.find("Job detail"))


def test_the_form_of_a_new_job_offers_the_remedy_of_its_refusal(gui):
    parent = gui.add_job()
    gui.send(DropJob(parent))
    gui.open("Queue")
    gui.press("Ctrl+N")
    gui.dialog().fill({"prompt": "Build on it", "project": "api", "after": str(parent)})
    gui.press("Ctrl+Return")

    gui.click(f"Restore #{parent}")

    gui.wait_until(lambda: gui.job(parent).state is JobState.PENDING, "the Job to return")
