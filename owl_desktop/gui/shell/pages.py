"""Each page is built on its first visit, so that Owl starts fast and stays small."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from PySide6.QtCore import QObject, QTimer

from owl_desktop.gui.context import Context, PageName
from owl_desktop.gui.widgets.page import LiveWidget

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
_MS_BETWEEN_IMPORTS = 80


def _page_class(name: PageName) -> Callable[[Context], LiveWidget]:
    module, class_name = _CLASSES[name]
    found: type[LiveWidget] = getattr(import_module(f"owl_desktop.gui.{module}"), class_name)
    return found


def build_page(name: PageName, context: Context) -> LiveWidget:
    return _page_class(name)(context)


def import_pages_soon(window: QObject, then: Callable[[], object]) -> None:
    """One at a time, so that a first visit does not stall for both the import and the building."""
    for turn, name in enumerate(PageName, 1):
        QTimer.singleShot(turn * _MS_BETWEEN_IMPORTS, window, partial(_page_class, name))
    for turn, module in enumerate(_READING_MODULES, len(PageName) + 1):
        load = partial(import_module, f"owl_desktop.gui.{module}")
        QTimer.singleShot(turn * _MS_BETWEEN_IMPORTS, window, load)
    QTimer.singleShot((turn + 1) * _MS_BETWEEN_IMPORTS, window, then)
