"""The skill of `owl integrate`, for each coding tool."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from owl_desktop.control.conversations import Integrate, ListSkills, SkillState, SkillView
from owl_desktop.control.snapshot import Snapshot
from owl_desktop.core.errors import OwlError
from owl_desktop.gui.context import Context
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.feedback import Banner
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import STRETCH, Divider, column, row

_ABOUT = (
    "With Owl’s skill, your coding tool can hand the conversation that you are in over to Owl, "
    "along with your uncommitted changes."
)


class SkillsTab(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._edits_seen = context.link.snapshot.skill_edits
        context.link.changed.connect(self._follow)
        self._rows: dict[str, _SkillRow] = {}
        self._list = column(gap=0)
        self.problem = Banner()
        self.problem.hide()
        about = Label(_ABOUT, Tone.MUTED, wrap=True)
        about.setContentsMargins(0, 12, 0, 0)
        self.setLayout(column(about, self._list, self.problem, STRETCH))

    def showEvent(self, event: QShowEvent) -> None:
        self._list_skills()

    def _list_skills(self) -> None:
        self._context.link.send(ListSkills(), self._show_all, self._fail)

    def _follow(self, snapshot: Snapshot) -> None:
        """`owl integrate` may have changed one."""
        if snapshot.skill_edits != self._edits_seen and self.isVisible():
            self._edits_seen = snapshot.skill_edits
            self._list_skills()

    def _show_all(self, skills: tuple[SkillView, ...]) -> None:
        for skill in skills:
            if skill.driver not in self._rows:
                if self._rows:
                    self._list.addWidget(Divider())
                self._rows[skill.driver] = _SkillRow(skill, partial(self._change, skill.driver))
                self._list.addWidget(self._rows[skill.driver])
            self._show(skill)

    def _show(self, skill: SkillView) -> None:
        self.problem.hide()
        self._rows[skill.driver].show_skill(skill)

    def _change(self, driver: str) -> None:
        command = Integrate(driver=driver, remove=self._rows[driver].is_installed)
        self._context.link.send(command, self._show, self._fail)

    def _fail(self, error: OwlError) -> None:
        self.problem.set(error.message, Tone.DANGER, "alert")
        self.problem.show()


class _SkillRow(QWidget):
    def __init__(self, skill: SkillView, on_press: Callable[[], None]) -> None:
        super().__init__()
        self.is_installed = False
        self._state = Label(tone=Tone.MUTED, scale=SMALL, wrap=True, selectable=True)
        self._button = Button("", on_press)
        words = column(Label(skill.title, bold=True), self._state, gap=2)
        line = row(words, self._button)
        line.setStretchFactor(words, 1)
        line.setContentsMargins(0, 12, 0, 12)
        self.setLayout(line)

    def show_skill(self, skill: SkillView) -> None:
        self.is_installed, files = skill.state is SkillState.INSTALLED, ", ".join(skill.files)
        states = {
            SkillState.ABSENT: f"Adding the skill writes {files}",
            SkillState.INSTALLED: f"Type “{skill.call} finish this tonight”. The skill is {files}",
            SkillState.FOREIGN: f"Owl leaves {skill.files[0]} alone, since it is not Owl’s own.",
        }
        self._state.say(states[skill.state])
        verb = "Remove from" if self.is_installed else "Add to"
        self._button.set_label(f"{verb} {skill.title}")
        self._button.setEnabled(skill.state is not SkillState.FOREIGN)
