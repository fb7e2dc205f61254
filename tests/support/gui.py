"""The real window over the real Scheduler, git and SQLite, offscreen in the test's process."""

import gc
import json
import shlex
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QWidget

from owl_desktop.control.accounts import AccountOptions, AddAccount
from owl_desktop.control.app import SetSetting
from owl_desktop.control.jobs import AddJob, AwaitRun, ImportJobs, JobOptions, ShowJob, StartJob
from owl_desktop.control.projects import AddProject, ProjectOptions
from owl_desktop.core.task_list import Task
from owl_desktop.gui.context import PageName
from owl_desktop.gui.desktop import Desktop
from owl_desktop.service.wiring import real_ports
from tests.support.app import RunningApp
from tests.support.repositories import make_repository

MARKUP = '<b>bold</b> &amp; <img src="x"> <table> &File'


def writes(files, says="Done."):
    """A script for the Agent that commits these files, and ends with these words."""
    lines = [
        f"mkdir -p {shlex.quote(str(Path(name).parent))}\n"
        f"printf %s {shlex.quote(text)} > {shlex.quote(name)}"
        for name, text in files.items()
    ]
    commit = "git add -A && git -c user.name=Agent -c user.email=agent@example.invalid commit -qm W"
    return "\n".join([*lines, commit, f"printf '%s\\n' {shlex.quote(says)}"])


def asks(question):
    """A script after which the Job is blocked."""
    return f"mkdir -p .owl && printf '%s\\n' {shlex.quote(question)} > .owl/blocked.md"


def uses(percent, resets_at, window="five_hour"):
    """A line of a script that reports the Account's usage."""
    usage = {"owl": "usage", "window": window, "percent": percent, "resets_at": int(resets_at)}
    return f"echo {shlex.quote(json.dumps(usage))}\n"


FAILS = "echo 'It broke.'; exit 1"  # with ttl=1, the Job is then exhausted
KEEPS_WORKING = "echo 'Thinking.'; exec sleep 3600"


class Gui(RunningApp):
    """Each Job's Agent is a shell script, which the real `command` Driver runs."""

    def __init__(self, home, ports=real_ports, *, notices=False):
        super().__init__(home / "owl", ports)
        self.home = home
        self._scripts = home / "scripts"
        self._scripts.mkdir(exist_ok=True)
        gc.disable()  # as in the app: collecting on another thread would destroy widgets there
        self._stack.callback(_delete_widgets)
        self.desktop = Desktop(self.link, self.paths, show_window=False)
        self._stack.callback(self.desktop.close)
        self.context = self.desktop.context
        if not notices:  # offscreen they land in the window, at a moment that no test can foresee
            self.desktop.notices.undelivered.disconnect()

    def close(self):
        super().close()
        QCoreApplication.removePostedEvents(self.link)  # answers for widgets that are gone

    def add_account(self, name="personal", **options):
        command = f'. {shlex.quote(str(self._scripts))}/"$OWL_JOB_ID"'
        options = AccountOptions(**{"command": command, **options})
        return self.send(AddAccount(name, "command", options))

    def add_project(self, name="api", account="personal", files=None, **options):
        """Adds the Account too, if it is new. Returns the repository's folder."""
        if account not in [each.name for each in self.link.snapshot.accounts()]:
            self.add_account(account)
        folder = make_repository(self.home / "code" / name, files)
        self.send(AddProject(ProjectOptions(path=str(folder), account=account, **options)))
        return folder

    def add_job(self, prompt="Do the work", does=None, project="api", **options):
        """Adds the Project too, if it is new. Returns the Job's id."""
        self._ensure_project(project)
        job = self.send(AddJob(prompt=prompt, project=project, options=JobOptions(**options)))
        self.script(job.id, does or writes({f"job{job.id}.txt": "work\n"}))
        return job.id

    def add_many(self, count, project="api", manual=False):
        """Jobs with no script, titled "Task 1" and so on. Returns their ids."""
        self._ensure_project(project)
        titles = [f"Task {number}" for number in range(1, count + 1)]
        tasks = tuple(Task(title=each, prompt=each, key=f"{each} {manual}") for each in titles)
        imported = self.send(ImportJobs(tasks=tasks, project=project, manual=manual))
        return [job.id for job in imported.jobs]

    def _ensure_project(self, name):
        if name not in [each.name for each in self.link.snapshot.projects()]:
            self.add_project(name)

    def script(self, job_id, does):
        (self._scripts / str(job_id)).write_text(does)

    def run(self, job_id):
        """Takes the Job through one Run, and returns it."""
        return self.send(AwaitRun(job_id, self.send(StartJob(job_id)).runs[-1].id))

    def job(self, job_id):
        return self.send(ShowJob(job_id))

    def set(self, **settings):
        for key, value in settings.items():
            self.send(SetSetting(key, str(value)))

    @property
    def queue(self):
        return [job.id for job in self.link.snapshot.world.queue]

    @property
    def window(self):
        return self.desktop.window

    def open(self, page=None):
        """Shows the window, and returns what it shows: with no Project, the first launch."""
        if page:
            self.window.show_page(PageName(page))
        self.desktop.open_window()
        self.wait_until(self.window.isActiveWindow, "the window to be active")
        return self.window.shown

    def dialog(self):
        """Waits for a dialog, and gives it the keyboard."""

        def shown():
            tops = QApplication.topLevelWidgets()
            dialogs = [each for each in tops if isinstance(each, QDialog) and each.isVisible()]
            return QApplication.activeModalWidget() or next(iter(dialogs), None)

        dialog = self.wait_until(shown, "a dialog")
        dialog.activateWindow()
        self.wait_until(dialog.isActiveWindow, "the dialog to be active")
        return dialog

    @property
    def front(self):
        """The dialog that has the keyboard, or else the window."""
        return QApplication.activeModalWidget() or self.window

    def find(self, name, kind=QWidget, within=None):
        """Waits for a visible, enabled widget with this accessible name or caption."""

        def found():
            for each in (within or self.front).findChildren(kind):
                caption = each.text() if isinstance(each, QAbstractButton) else None
                if name in (each.accessibleName(), caption) and each.isVisible():
                    return each.isEnabled() and [each]
            return None

        return self.wait_until(found, lambda: f"{name!r} among {self.texts(within)}")[0]

    def click(self, name, within=None):
        button = self.find(name, QAbstractButton, within)
        QTest.mouseClick(button, Qt.MouseButton.LeftButton)

    def press(self, *keys):
        """Keys such as "Ctrl+Return", to whatever has the focus."""
        for each in keys:
            if not QApplication.activePopupWidget():
                self.front.activateWindow()  # there is no window manager to do it after a dialog
                self.wait_until(self.front.isActiveWindow, "the keyboard")
            target = QApplication.activePopupWidget() or QApplication.focusWidget() or self.front
            QTest.keySequence(target, QKeySequence(each))

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)

    def texts(self, within=None):
        """What the visible labels say."""
        labels = (within or self.front).findChildren(QLabel)
        return [each.text() for each in labels if each.isVisible() and each.text()]

    def wait_for_text(self, text, within=None):
        self.wait_until(
            lambda: any(text in each for each in self.texts(within)),
            lambda: f"{text!r} among {self.texts(within)}",
        )

    def settle(self):
        """Returns once what was sent so far is answered, and the window is laid out."""
        self.set(min_free_disk=0)
        QCoreApplication.processEvents()

    def screenshot(self, path, widget=None):
        self.settle()
        assert (widget or self.front).grab().save(str(path))


def finish(gui, *names, title="Add a file"):
    return [gui.run(gui.add_job(title, writes({name: "work\n"}))).id for name in names]


def states(gui, *ids):
    return [gui.job(each).state for each in ids]


def rows(table):
    """What a table's cells say, row by row."""
    return [[cell.words for cell in table.rows.cells(row)] for row in range(len(table.rows.keys))]


def _delete_widgets():
    for widget in QApplication.topLevelWidgets():
        if widget.parent() is None:
            widget.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()
