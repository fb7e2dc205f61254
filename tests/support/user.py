"""A user at the real app on a test desktop, who acts only by mouse and keyboard."""

import os
from contextlib import ExitStack, closing

from owl_desktop.control.accounts import AccountOptions, AddAccount
from owl_desktop.control.app import SetSetting
from owl_desktop.control.jobs import AddJob, JobOptions, ListQueue
from owl_desktop.control.projects import AddProject, ProjectOptions
from tests.support.agents import PROGRAMS
from tests.support.desktop import Desktop
from tests.support.owl_process import Owl
from tests.support.repositories import make_repository
from tests.support.screen_reader import ScreenReader
from tests.support.waiting import wait_until

# Qt tells screen readers nothing of a tray's menu. These are the pixels above its lower edge.
_TRAY_MENU = {
    "Quit": 19,
    "Open Owl": 46,
    "Pause": 82,
    "Resume": 82,
    "Good night": 137,
    "New Job": 164,
}


def path_with_pinned_agents():
    """So that the search for coding tools finds these, and never the machine's own."""
    return f"{PROGRAMS['claude'].parent}{os.pathsep}{os.environ['PATH']}"


class User:
    """`parts` are those of `Desktop`, such as `tray=False`."""

    def __init__(self, folder, **parts):
        self._folder, self._parts = folder, parts

    def __enter__(self):
        with ExitStack() as stack:
            self.desktop = stack.enter_context(Desktop(**self._parts))
            self.sees = stack.enter_context(closing(ScreenReader(self.desktop)))
            env = self.sees.env | {"PATH": path_with_pinned_agents()}
            self.owl = stack.enter_context(Owl(self._folder / "owl", env))
            self._stack = stack.pop_all()
        return self

    def __exit__(self, kind, *_):
        self._stack.close()
        assert kind or "uncaught error" not in self.owl.log, self.owl.log

    def launch(self, *flags):
        self.sees.follow(self.owl.start_app(*flags).pid)
        self.owl.client.send(SetSetting("min_free_disk", "0"))

    def has_project(self, agent="true"):
        send, folder = self.owl.client.send, make_repository(self._folder / "api")
        send(AddAccount("script", "command", AccountOptions(command=agent)))
        send(AddProject(ProjectOptions(path=str(folder), account="script")))

    def has_job(self, prompt, **options):
        command = AddJob(prompt=prompt, project="api", options=JobOptions(**options))
        return self.owl.client.send(command).id

    @property
    def queue(self):
        return [job.title for job in self.owl.client.send(ListQueue())]

    def place_of(self, name, role=None):
        """Waits until it has stopped moving, as it does while a page fills."""
        seen = []

        def is_still():
            seen.append(self.sees.find(name, role))
            return seen[-2:] == [seen[-1]] * 2

        wait_until(is_still, f"{name} to stay in one place")
        return seen[-1]

    def click(self, name, role="push button"):
        self.desktop.click(*self.place_of(name, role).centre)

    def type_in(self, name, text):
        """Into a field that gets the focus by itself."""
        self.sees.find(name, "text", focused=True)
        self.desktop.type(text)

    def tray_icon(self):
        return wait_until(self.desktop.tray_icons, "the tray icon")[0]

    def choose_in_tray(self, entry):
        desktop, icon = self.desktop, self.tray_icon()
        desktop.click(*icon.centre, button=3)
        (menu,) = wait_until(self._menus, "the menu")
        desktop.click(*menu.at(menu.width // 3, menu.height - _TRAY_MENU[entry]))
        wait_until(lambda: not self._menus(), "the menu to close")

    def _menus(self):
        """Taller than a tooltip, and narrower than a dialog."""
        return [each for each in self._windows() if each.height > 150 and each.width < 430]

    def _windows(self):
        return self.desktop.windows("^", pid=self.owl.app.pid)  # a menu has no title

    def sees_window(self):
        """Whether the main window is on the screen."""
        return any(window.width > 900 for window in self._windows())
