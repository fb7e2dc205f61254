"""How a Project's Jobs run, as a card of facts."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

from owl_desktop.control.projects import ProjectView
from owl_desktop.core.option_kinds import Many, Text, Variables
from owl_desktop.core.options import Option
from owl_desktop.core.projects import PROJECT_OPTIONS, ProjectSection
from owl_desktop.gui.theme import SMALL, Tone, scaled
from owl_desktop.gui.widgets.labels import Label
from owl_desktop.gui.widgets.layout import STRETCH, Card, column, holder, row

_NAME_WIDTH = 120


class _Fact(NamedTuple):
    name: str
    text: str
    tone: Tone = Tone.TEXT
    is_code: bool = False


def project_facts(project: ProjectView) -> QWidget:
    groups: dict[str, list[_Fact]] = {section: [] for section in ProjectSection}
    groups[ProjectSection.OPTIONS].append(_Fact("Base branch", project.base))
    for option in PROJECT_OPTIONS:
        groups[option.section] += _facts(option, project)
    if project.focus:
        focus = _Fact("Focus", "Its Jobs start ahead of older ones", Tone.ACCENT)
        groups[ProjectSection.OPTIONS].append(focus)
    cards = [Card(*map(_line, group)) for group in groups.values() if group]
    whole = column(*cards, STRETCH, gap=10)
    whole.setContentsMargins(0, 14, 0, 0)
    return holder(whole)


def _facts(option: Option, project: ProjectView) -> Iterator[_Fact]:
    value = option.shown_in(project)
    # Only the names of variables, since others may see the screen.
    lines = list(value) if isinstance(option.kind, Variables) else option.describe(project)
    warning = Tone.WARNING if option.warn_if_off and not value else None
    if lines:
        is_code = isinstance(option.kind, Many | Text | Variables)
        yield _Fact(option.title, "\n".join(lines), warning or Tone.TEXT, is_code)
    elif option.if_empty:
        yield _Fact(option.title, option.if_empty, warning or Tone.MUTED)


def _line(fact: _Fact) -> QLayout:
    name = Label(fact.name, Tone.MUTED, wrap=True)
    name.setAlignment(Qt.AlignmentFlag.AlignTop)
    name.setFixedWidth(scaled(_NAME_WIDTH))
    scale = SMALL if fact.is_code else 1
    text = Label(fact.text, fact.tone, scale=scale, mono=fact.is_code, wrap=True, selectable=True)
    return row(name, text)
