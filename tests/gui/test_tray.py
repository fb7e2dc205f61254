from owl_desktop.control.app import Pause, Resume
from owl_desktop.gui.icons import icon
from tests.support.gui import KEEPS_WORKING, asks

STATES = ("waiting", "working", "frozen", "paused", "needs-you")


def entries(menu):
    menu.aboutToShow.emit()
    return {each.text(): each for each in menu.actions()}


def choose(gui, *path):
    menu = gui.desktop.tray.contextMenu()
    for submenu in path[:-1]:
        menu = entries(menu)[submenu].menu()
    next(each for text, each in entries(menu).items() if text.startswith(path[-1])).trigger()
    gui.settle()


def test_each_state_has_its_own_icon(qapp):
    pictures = {bytes(icon(f"tray-{each}").pixmap(16).toImage().constBits()) for each in STATES}
    assert len(pictures) == len(STATES)


def test_the_icon_follows_what_owl_does(gui):
    tray = gui.desktop.tray
    assert tray.state == "waiting"
    gui.run(gui.add_job(does=asks("Why?")))
    assert (tray.state, tray.toolTip()) == ("needs-you", "Owl is waiting. 1 Job needs you")
    gui.add_job(does=KEEPS_WORKING)
    for change, state in (
        (gui.leave, "working"),
        (gui.come_back, "frozen"),
        (lambda: gui.send(Pause()), "paused"),
        (lambda: gui.send(Resume()), "frozen"),
    ):
        change()
        gui.wait_until(lambda state=state: tray.state == state, state)


def test_the_menu_says_the_state_and_pauses_without_building_the_window(gui):
    choose(gui, "Pause")
    texts = list(entries(gui.desktop.tray.contextMenu()))
    assert texts[0] == "Paused: nothing starts until you resume."
    choose(gui, "Resume")
    assert not gui.link.snapshot.world.mode.paused
    assert "window" not in vars(gui.desktop)


def test_the_menu_starts_and_ends_a_shift_for_one_account(gui):
    gui.add_account("personal")
    gui.add_account("work")
    choose(gui, "Work for…", "Only work", "2 hours")
    (shift,) = gui.link.snapshot.shifts()
    assert shift.account == "work"
    assert 3600 < shift.until.timestamp() - gui.link.snapshot.now <= 7200
    choose(gui, "Work for…", "End the Shift")
    assert gui.link.snapshot.shifts() == ()


def test_quit_asks_only_if_there_is_work_and_warns_of_a_last_run(gui):
    quits = []
    gui.desktop.quit_requested.connect(lambda: quits.append(True))
    choose(gui, "Quit")
    assert len(quits) == 1
    gui.add_job("Nearly there", KEEPS_WORKING, ttl=1)
    gui.leave()
    gui.wait_for_state(1, "active")
    for answer, count in (("Cancel", 1), ("Quit", 2)):
        choose(gui, "Quit")
        gui.wait_for_text("#1, “Nearly there”, is on its last Run", gui.dialog())
        gui.click(answer, gui.dialog())
        assert len(quits) == count
