from contextlib import closing

from owl_desktop.system.notifications import Button, Notification, open_notifier
from tests.support.desktop_services import FakeService
from tests.support.waiting import wait_until

BLOCKED = Notification(title="Blocked", action="open:7", buttons=(Button("Retry", "retry:7"),))


def test_a_click_and_a_button_hand_back_their_actions(desktop):
    actions, others = [], []
    with closing(open_notifier(actions.append)) as notifier, closing(open_notifier(others.append)):
        for button, expected in ((None, ["open:7"]), ("Retry", ["open:7", "retry:7"])):
            desktop.close_notifications()
            notifier.show(BLOCKED)
            desktop.click_notification(button)
            wait_until(lambda expected=expected: actions == expected)
    assert others == []


def test_text_stays_text_and_closing_sends_what_waits(desktop):
    with closing(open_notifier(print)) as notifier:
        notifier.show(Notification(title="x" * 5000))
        notifier.show(Notification(title="<b>\0\ud800A", body="<img src=x> & \x1b[31mmore"))
    shown = desktop.notification("more")
    assert shown == ("Owl", "<b>A", "&lt;img src=x&gt; &amp; more", {})
    assert desktop.notifications()[0].title == "x" * 199 + "…"


def test_a_plain_server_gets_neither_escapes_nor_actions(bus):
    answers = {"GetCapabilities": ("as", (["body"],)), "Notify": ("u", (1,))}
    with FakeService(bus, "org.freedesktop.Notifications", **answers) as server:
        with closing(open_notifier(print)) as notifier:
            notifier.show(Notification(title="Title", body="a < b", action="open:7"))
        wait_until(lambda: len(server.calls) == 2)
    assert server.calls[1][4:7] == ("Title", "a < b", [])


def test_notifications_resume_when_a_server_is_back(desktop, caplog):
    answers = {"GetCapabilities": ("as", ([],)), "Notify": ("u", (1,))}
    with closing(open_notifier(print)) as notifier:
        desktop.kill("notifications")
        notifier.show(BLOCKED)
        wait_until(lambda: "Cannot show notifications" in caplog.text)
        address = desktop.env["DBUS_SESSION_BUS_ADDRESS"]
        with FakeService(address, "org.freedesktop.Notifications", **answers) as server:
            notifier.show(BLOCKED)
            wait_until(lambda: len(server.calls) == 2)


def test_with_no_server_the_tray_is_left_to_do_it(request):
    assert open_notifier(print) is None
    request.getfixturevalue("bare_desktop")
    assert open_notifier(print) is None
