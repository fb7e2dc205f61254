"""Each page is imported and built on its first visit, so that Owl starts fast and stays small."""

from importlib import import_module

from owl_desktop.gui.context import Context, PageName
from owl_desktop.gui.widgets.page import LiveWidget

_CLASSES = {
    PageName.QUEUE: ("queue.page", "QueuePage"),
    PageName.REVIEW: ("review.page", "ReviewPage"),
    PageName.NEEDS_YOU: ("needs_you.page", "NeedsYouPage"),
    PageName.HISTORY: ("history", "HistoryPage"),
    PageName.ACCOUNTS: ("setup.accounts", "AccountsPage"),
    PageName.PROJECTS: ("setup.projects", "ProjectsPage"),
    PageName.SIMULATOR: ("simulator.page", "SimulatorPage"),
    PageName.SETTINGS: ("setup.settings", "SettingsPage"),
}


def build_page(name: PageName, context: Context) -> LiveWidget:
    module, class_name = _CLASSES[name]
    page: LiveWidget = getattr(import_module(f"owl_desktop.gui.{module}"), class_name)(context)
    return page
