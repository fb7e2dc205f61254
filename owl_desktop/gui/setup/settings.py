"""The Settings page. Each change takes effect at once."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from owl_desktop.control.snapshot import Snapshot
from owl_desktop.gui.context import Context
from owl_desktop.gui.setup.health import HealthTab
from owl_desktop.gui.setup.setting_row import SettingRow
from owl_desktop.gui.setup.skills import SkillsTab
from owl_desktop.gui.theme import Tone
from owl_desktop.gui.widgets.feedback import Banner
from owl_desktop.gui.widgets.layout import STRETCH, Divider, column, holder, scrolling
from owl_desktop.gui.widgets.page import Page
from owl_desktop.gui.widgets.tabs import Tabs

GROUPS = {
    "When to work": {
        "idle_after": "Idle after",
        "grace": "Keep frozen for",
        "hours": "Hours",
        "back_at": "Back at",
        "morning_ceiling": "Morning ceiling",
        "require_power": "Require mains power",
        "keep_awake": "Keep awake",
    },
    "New Jobs": {
        "ttl": "Runs allowed",
        "retries": "Retries",
        "retry_delay": "Retry delay",
        "backoff": "Backoff",
        "timeout": "Timeout",
    },
    "Limits": {
        "max_parallel": "Runs at once",
        "review_limit": "Review limit",
        "stall": "Longest silence",
        "check_timeout": "Check timeout",
        "min_free_disk": "Least free disk",
    },
    "App": {
        "start_at_login": "Start at login",
        "theme": "Theme",
        "reduce_motion": "Reduce motion",
        "notify_command": "Notify command",
        "editor": "Editor",
        "keep_logs": "Keep logs",
        "safety_pass": "Look for missed changes",
    },
}


class SettingsPage(Page):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Settings")
        self.rows: dict[str, SettingRow] = {}
        self.problem = Banner()
        (first, names), *others = GROUPS.items()
        tabs: dict[str, QWidget | Callable[[], QWidget]] = {first: self._group(names)}
        tabs |= {title: partial(self._group, names) for title, names in others}
        tabs |= {"Health": partial(HealthTab, context), "Hand-over": partial(SkillsTab, context)}
        self.tabs = Tabs("Settings", tabs)
        self.body.addWidget(self.problem)
        self.body.addWidget(self.tabs)
        self.setFocusProxy(self.tabs)

    def refresh(self, snapshot: Snapshot) -> None:
        self.problem.set("\n".join(snapshot.problems), Tone.DANGER, "alert")
        self.problem.setVisible(bool(snapshot.problems))
        for key, each in self.rows.items():
            each.show_setting(snapshot.setting(key))

    def _group(self, names: dict[str, str]) -> QWidget:
        parts: list[QWidget] = []
        for key, name in names.items():
            self.rows[key] = SettingRow(self.context.link, key, name)
            parts += [self.rows[key], Divider()]
        return scrolling(holder(column(*parts[:-1], STRETCH, gap=0)))
