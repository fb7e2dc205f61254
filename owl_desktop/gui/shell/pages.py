"""The window's pages and its Reading screen: built when needed or just before, and freed again."""

from collections import deque
from collections.abc import Callable
from functools import partial
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, TypeVar

import shiboken6
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QLayout, QWidget

from owl_desktop.gui.context import Context, PageName
from owl_desktop.gui.widgets.page import LiveWidget

if TYPE_CHECKING:
    from owl_desktop.gui.reading.screen import ReadingScreen

_Widget = TypeVar("_Widget", bound=QWidget)

_CLASSES = {
    PageName.QUEUE: ("queue.page", "QueuePage"),
    PageName.REVIEW: ("morning.page", "ReviewPage"),
    PageName.NEEDS_YOU: ("needs_you.page", "NeedsYouPage"),
    PageName.HISTORY: ("history", "HistoryPage"),
    PageName.ACCOUNTS: ("setup.accounts", "AccountsPage"),
    PageName.PROJECTS: ("setup.projects", "ProjectsPage"),
    PageName.SIMULATOR: ("simulator.page", "SimulatorPage"),
    PageName.SETTINGS: ("setup.settings", "SettingsPage"),
}
_READING_MODULES = ("diff.view", "reading.tabs.changes", "reading.screen")
_MS_BETWEEN_STEPS = 20


class Pages(QObject):
    """Loading, building and showing a page in one go would stall the window.

    So `prepare` does the first two ahead of a visit, in short steps with pauses for input.
    """

    reading_closed = Signal()

    def __init__(self, context: Context, places: QLayout, parent: QObject) -> None:
        """Each widget is added to `places`, hidden."""
        super().__init__(parent)
        self._context, self._places = context, places
        self._pages: dict[PageName, LiveWidget] = {}
        self._reading: ReadingScreen | None = None
        self._steps: deque[Callable[[], object]] = deque()
        self._pause = QTimer(self, singleShot=True, interval=_MS_BETWEEN_STEPS)
        self._pause.timeout.connect(self._take_step)

    def page(self, name: PageName) -> LiveWidget:
        if name not in self._pages:
            module, class_name = _CLASSES[name]
            self._pages[name] = self._add(getattr(_import(module), class_name)(self._context))
        return self._pages[name]

    def reading(self) -> "ReadingScreen":
        if self._reading is None:
            from owl_desktop.gui.reading.screen import ReadingScreen

            self._reading = self._add(ReadingScreen(self._context))
            self._reading.closed.connect(self.reading_closed)
        return self._reading

    def is_reading(self, widget: QWidget) -> bool:
        return widget is self._reading

    def prepare(self) -> None:
        """The modules come first. Mixed in with widgets, they would pin the memory of those."""
        modules = (*_READING_MODULES, *(module for module, _ in _CLASSES.values()))
        self._steps = deque(partial(_import, module) for module in modules)
        builders: list[Callable[[], QWidget]] = [partial(self.page, name) for name in PageName]
        for build in (self.reading, *builders):
            self._steps += [build, partial(_polish, build)]
        self._pause.start()

    def free(self) -> None:
        self._steps.clear()
        for widget in filter(None, (*self._pages.values(), self._reading)):
            self._places.removeWidget(widget)
            shiboken6.delete(widget)
        self._pages, self._reading = {}, None

    def _add(self, widget: _Widget) -> _Widget:
        widget.hide()
        self._places.addWidget(widget)
        return widget

    def _take_step(self) -> None:
        if self._steps:
            self._steps.popleft()()
            self._pause.start()


def _import(module: str) -> ModuleType:
    return import_module(f"owl_desktop.gui.{module}")


def _polish(build: Callable[[], QWidget]) -> None:
    build().ensurePolished()
