"""How a Project's Jobs run, as a card of facts."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QWidget

from owl_desktop.control.projects import ProjectView
from owl_desktop.core.projects import Delivery
from owl_desktop.gui.setup.project_dialog import DELIVERIES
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
    cards = [
        Card(*map(_line, group)) for group in (_work(project), _order(project), _reach(project))
    ]
    whole = column(*cards, STRETCH, gap=10)
    whole.setContentsMargins(0, 14, 0, 0)
    return holder(whole)


def _work(project: ProjectView) -> list[_Fact]:
    return [
        *_listed("Setup", project.setup, "None"),
        *_listed("Checks", project.checks, "None, so nothing tests the work", Tone.WARNING),
        *_listed("Copied files", project.copy),
        *_listed("Variables", list(project.env)),
    ]


def _order(project: ProjectView) -> list[_Fact]:
    focus = [_Fact("Focus", "Its Jobs start ahead of older ones", Tone.ACCENT)]
    return [
        _Fact("Account", project.account),
        _Fact("Base branch", project.base),
        _Fact("Review offers", DELIVERIES.get(project.delivery, DELIVERIES[Delivery.MERGE])),
        _Fact("Runs at once", str(project.max_parallel)),
        *(focus if project.focus else []),
    ]


def _reach(project: ProjectView) -> list[_Fact]:
    return [
        _Fact("Sandbox", "On, if the Account’s tool has one")
        if project.sandbox
        else _Fact("Sandbox", "Off", Tone.WARNING),
        *_listed("May reach", project.allow_hosts),
        *_listed("May write in", project.allow_write),
        *_listed("May run", project.allow_commands),
    ]


def _listed(
    name: str, lines: Sequence[str], empty: str = "", tone: Tone = Tone.MUTED
) -> list[_Fact]:
    if lines:
        return [_Fact(name, "\n".join(lines), is_code=True)]
    return [_Fact(name, empty, tone)] if empty else []


def _line(fact: _Fact) -> QLayout:
    name = Label(fact.name, Tone.MUTED)
    name.setAlignment(Qt.AlignmentFlag.AlignTop)
    name.setFixedWidth(scaled(_NAME_WIDTH))
    scale = SMALL if fact.is_code else 1
    text = Label(fact.text, fact.tone, scale=scale, mono=fact.is_code, wrap=True, selectable=True)
    return row(name, text)
