"""A reviewer's finding below its line."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame

from owl_desktop.core.opinions.records import Point
from owl_desktop.core.text import joined
from owl_desktop.gui.diff.model import Anchor
from owl_desktop.gui.theme import SMALL, Tone
from owl_desktop.gui.widgets.buttons import Button
from owl_desktop.gui.widgets.labels import ElidedLabel, Label
from owl_desktop.gui.widgets.layout import column, row


class FindingCard(QFrame):
    def __init__(
        self, anchor: Anchor, point: Point, actions: dict[str, Callable[[], object]]
    ) -> None:
        """An `anchor` with no line is for a finding on an earlier commit."""
        super().__init__()
        self.anchor = anchor
        line = f"line {point.line}" + ("" if anchor.first else " of an earlier commit")
        facts = ElidedLabel(joined(line, "a model’s opinion"), Tone.MUTED, scale=SMALL)
        tone = Tone.TEXT if point.objects else Tone.MUTED
        severity = Label(point.severity.value, tone, scale=SMALL, bold=point.objects)
        heading = row(Label("Reviewer", Tone.WARNING, scale=SMALL, bold=True), severity, facts)
        heading.setStretchFactor(facts, 1)
        for name, act in actions.items():
            heading.addWidget(button := Button(name, act, kind="tool"))
            self.setFocusProxy(self.focusProxy() or button)
        body = column(
            heading, Label(point.text, wrap=True, selectable=True), gap=0 if actions else 4
        )
        body.setContentsMargins(12, 3 if actions else 10, 6, 10)
        self.setLayout(body)
        self.setProperty("serious", point.objects)
        self.setAccessibleName(f"Reviewer, {point.severity}: {point.text}")
