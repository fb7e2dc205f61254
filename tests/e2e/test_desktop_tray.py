"""The real tray and notifications, and desktops that lack them."""

from owl_desktop.control.app import GetStatus
from owl_desktop.control.jobs import StartJob
from tests.support.user import User
from tests.support.waiting import wait_until

ASKS = "mkdir -p .owl && echo 'Which <i>table</i>?' > .owl/blocked.md"


def is_paused(user):
    return user.owl.client.send(GetStatus()).paused


def test_a_notifications_extend_queues_the_job_again(tmp_path):
    with User(tmp_path) as user:
        user.launch("--hidden")
        user.has_project("false")
        job_id = user.has_job("Fix <b>this</b> & that", ttl=1)
        user.has_job("Later")
        user.owl.client.send(StartJob(job_id))
        notification = user.desktop.notification("#1 ran out of attempts")
        assert notification.body.startswith("Fix &lt;b&gt;this&lt;/b&gt; &amp; that")

        user.desktop.click_notification("Extend")
        assert user.owl.wait_for(job_id, "pending").position == 1
        assert len(user.desktop.notifications()) == 1
        assert not user.sees_window()


def test_a_mouse_click_on_a_question_leads_to_the_box_for_its_answer(tmp_path):
    with User(tmp_path) as user:
        user.launch("--hidden")
        user.has_project(ASKS)
        user.owl.client.send(StartJob(user.has_job("Export it")))
        user.desktop.click(*user.desktop.window("Dunst").centre)
        user.type_in("Answer", "Billing's.")
        user.desktop.press("ctrl+Return")
        assert user.owl.wait_for(1, "pending").notes == ("Billing's.",)


def test_the_tray_menu_pauses_adds_a_job_opens_the_window_and_quits(tmp_path):
    with User(tmp_path) as user:
        user.launch("--hidden")
        user.has_project("sleep 3600")
        user.choose_in_tray("Pause")
        wait_until(lambda: is_paused(user), "the pause")
        user.choose_in_tray("Resume")
        wait_until(lambda: not is_paused(user), "the end of the pause")

        user.choose_in_tray("New Job")
        user.type_in("Prompt", "From the tray")
        user.desktop.press("ctrl+Return")
        wait_until(lambda: user.queue == ["From the tray"], "the Job")
        wait_until(lambda: not user.desktop.windows("New Job"), "the form to close")

        user.choose_in_tray("Open Owl")
        user.sees.find("Queue", "table", focused=True)
        user.desktop.press("ctrl+w")
        wait_until(lambda: not user.sees_window(), "the window to close")

        user.choose_in_tray("Good night")
        user.click("Check again")
        user.desktop.press("Escape")
        wait_until(lambda: not user.desktop.windows("Good night"), "the dialog to close")
        user.sees.find("Queue", "table", focused=True)
        user.desktop.press("ctrl+w")
        wait_until(lambda: not user.sees_window(), "the window to close again")

        user.owl.client.send(StartJob(1))
        user.choose_in_tray("Quit")
        user.sees.find("Quitting interrupts 1 Run")
        user.click("Quit")
        assert user.owl.app.wait(60) == 0
        assert user.owl.log.rstrip().endswith("shutdown complete")


def test_with_no_notification_daemon_the_tray_shows_the_notice(tmp_path):
    with User(tmp_path, notifications=False) as user:
        user.launch("--hidden")
        user.has_project(ASKS)
        user.tray_icon()
        user.owl.client.send(StartJob(user.has_job("Export it")))
        user.click("Export it\nWhich <i>table</i>?", "label")
        user.sees.find("Answer", "text")


def test_with_no_tray_daemon_or_keyring_owl_is_usable_and_can_be_reached_again(tmp_path):
    with User(tmp_path, tray=False, notifications=False, keyring=False) as user:
        user.launch("--hidden")
        user.has_project(ASKS)
        user.owl.run()
        user.click("New Job")
        user.type_in("Prompt", "Export it")
        user.desktop.press("ctrl+Return")
        user.sees.find("If you leave")
        user.sees.find("Queue", "table", focused=True)
        user.desktop.press("Down", "ctrl+g")
        user.sees.find("#1 has a question · Export it · Which <i>table</i>?")

        user.desktop.press("ctrl+w")
        wait_until(lambda: not user.sees_window(), "the window to go to the taskbar")
        assert "Iconic" in user.desktop.run("xprop", "-name", "Owl", "WM_STATE")
        user.owl.run()
        wait_until(user.sees_window, "the window")

        # A window that is still rising from the taskbar takes no click.
        wait_until(
            lambda: user.click("Accounts", "radio button") or "Add Account" in user.sees.names(),
            "the Accounts page",
        )
        user.click("Add Account")
        user.click("Existing login", "combo box")
        user.desktop.press("End", "Return")
        assert "keyring" in wait_until(lambda: [n for n in user.sees.names() if "keyring" in n])[0]
