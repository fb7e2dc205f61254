"""Brings the Scheduler's notices to the user, by the best way that this desktop has."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot
from PySide6.QtWidgets import QSystemTrayIcon

from owl_desktop.control.app import Notice
from owl_desktop.control.jobs import ExtendJob, RetryJob
from owl_desktop.core.errors import OwlError
from owl_desktop.core.text import first_line
from owl_desktop.gui.background import Background
from owl_desktop.gui.context import Context, PageName
from owl_desktop.gui.wording import jobs_need_you
from owl_desktop.system.notifications import Button, Notification, Notifier, open_notifier

_GATHER_MS = 400
_MOST_LISTED = 4
_BUTTONS = {"exhausted": ("Extend", "extend"), "blocked": ("Retry", "retry")}
_PAGES = {
    "sign_in": PageName.ACCOUNTS,
    "account": PageName.ACCOUNTS,
    "project": PageName.PROJECTS,
    "summary": PageName.REVIEW,
}


def notification_for(notices: list[Notice]) -> Notification:
    """Many at once become one."""
    if len(notices) == 1:
        return _for_one(notices[0])
    lines = [_in_a_line(notice) for notice in notices[:_MOST_LISTED]]
    if rest := len(notices) - len(lines):
        lines.append(f"and {rest:,} more")
    if all(notice.kind in _BUTTONS for notice in notices):
        title, page = jobs_need_you(len(notices)), PageName.NEEDS_YOU
    else:
        title, page = f"{len(notices):,} notices from Owl", PageName.QUEUE
    return Notification(title=title, body="\n".join(lines), action=f"page:{page}")


def _in_a_line(notice: Notice) -> str:
    """The body of a notice about a Job begins with the Job's title."""
    job = "" if notice.job_id is None else f": {first_line(notice.body)}"
    return first_line(notice.title + job, 80)


def _for_one(notice: Notice) -> Notification:
    action, buttons = f"page:{_PAGES.get(notice.kind, PageName.QUEUE)}", []
    if notice.job_id is not None:
        action = f"job:{notice.job_id}"
        if notice.kind in _BUTTONS:
            action = f"help:{notice.job_id}"
            label, verb = ("Answer", "help") if notice.question else _BUTTONS[notice.kind]
            buttons.append(Button(label, f"{verb}:{notice.job_id}"))
    return Notification(title=notice.title, body=notice.body, action=action, buttons=tuple(buttons))


class Notices(QObject):
    undelivered = Signal(object)  # a Notification that only the window is left to show
    _acted = Signal(str)

    def __init__(self, context: Context, tray: QSystemTrayIcon) -> None:
        super().__init__()
        self._context = context
        self._tray = tray
        self._gathered: list[Notice] = []
        self._balloon_action: str | None = None
        self._notifier: Notifier | None = None  # used only on the sender's thread
        self._sender = Background(threads=1)
        self._gathering = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self._gathering.timeout.connect(self._send_gathered)
        self._acted.connect(self.act, Qt.ConnectionType.QueuedConnection)
        tray.messageClicked.connect(self._on_balloon_clicked)
        context.link.noticed.connect(self._gather)

    def show(self, notification: Notification) -> None:
        self._sender.run(lambda: self._offer_to_server(notification), self._fall_back)

    def show_refusal(self, error: OwlError) -> None:
        self.show(Notification(title="Owl could not do that", body=error.message))

    @Slot(str)
    def act(self, action: str) -> None:
        verb, _, subject = action.partition(":")
        if verb == "page":
            self._context.go_to(PageName(subject))
        elif verb == "help":
            self._context.help_job(int(subject))
        elif verb == "job":
            self._context.open_job(int(subject))
        else:
            command = ExtendJob(int(subject)) if verb == "extend" else RetryJob(int(subject))
            self._context.link.send(command, on_error=self.show_refusal)

    def close(self) -> None:
        self._send_gathered()
        self._sender.close()
        if self._notifier:
            self._notifier.close()

    @Slot(object)
    def _gather(self, notice: Notice) -> None:
        self._gathered.append(notice)
        if not self._gathering.isActive():
            self._gathering.start()

    def _send_gathered(self) -> None:
        notices, self._gathered = self._gathered, []
        if notices:
            self.show(notification_for(notices))

    def _offer_to_server(self, notification: Notification) -> Notification | None:
        """Hands it back if there is none. At login, the server may start later than Owl."""
        self._notifier = self._notifier or open_notifier(self._acted.emit)
        if self._notifier is None:
            return notification
        self._notifier.show(notification)
        return None

    def _fall_back(self, notification: Notification | None) -> None:
        if notification is None:
            return
        if self._tray.isSystemTrayAvailable() and self._tray.supportsMessages():
            self._balloon_action = notification.action
            self._tray.showMessage(notification.title, notification.body, self._tray.icon())
        else:
            self.undelivered.emit(notification)

    def _on_balloon_clicked(self) -> None:
        if self._balloon_action:
            self.act(self._balloon_action)
