"""Owl's light and dark colours, and its fonts. Painted widgets ask here each time they paint."""

from enum import StrEnum
from string import Template
from typing import NamedTuple, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontInfo, QPalette
from PySide6.QtWidgets import QApplication

from owl_desktop.system.paths import resource

# Font sizes, as shares of the system's.
SMALL = 0.9
HEADING = 1.25
TITLE = 1.6

_SMALLEST_POINTS = 10
_USUAL_FONT_PIXELS = 13


class Tone(StrEnum):
    """What a colour means. State is always told in words as well."""

    TEXT = "text"
    MUTED = "muted"
    ACCENT = "accent"
    GOOD = "good"
    WARNING = "warning"
    DANGER = "danger"


class Colours(NamedTuple):
    window: QColor
    sidebar: QColor
    card: QColor
    raised: QColor  # inputs, buttons and menus
    hover: QColor
    selection: QColor
    line: QColor
    outline: QColor
    text: QColor
    muted: QColor
    faint: QColor  # only for what is disabled
    accent: QColor
    accent_hover: QColor
    on_accent: QColor
    good: QColor
    warning: QColor
    danger: QColor

    @property
    def is_dark(self) -> bool:
        return self.window.lightness() < self.text.lightness()

    def of(self, tone: Tone) -> QColor:
        return cast(QColor, getattr(self, tone))

    def wash(self, tone: Tone, strength: float = 0.13) -> QColor:
        """A see-through background on which text of the same tone can be read."""
        colour = QColor(self.of(tone))
        colour.setAlphaF(strength)
        return colour


_LIGHT_AND_DARK = {
    "window": ("#ffffff", "#17171f"),
    "sidebar": ("#f4f4f7", "#111117"),
    "card": ("#f8f8fb", "#1f1f29"),
    "raised": ("#ffffff", "#22222d"),
    "hover": ("#f1f1f6", "#2a2a37"),
    "selection": ("#eceafb", "#2b2943"),
    "line": ("#e6e6ec", "#2c2c39"),
    "outline": ("#d6d6df", "#3b3b4b"),
    "text": ("#1b1b26", "#ececf3"),
    "muted": ("#626275", "#a0a0b3"),
    "faint": ("#a2a2b2", "#66667a"),
    "accent": ("#5a52d5", "#9b94ff"),
    "accent_hover": ("#4b43c2", "#ada7ff"),
    "on_accent": ("#ffffff", "#16161f"),
    "good": ("#17703f", "#58c896"),
    "warning": ("#945508", "#e6ac55"),
    "danger": ("#b92d36", "#f58585"),
}
LIGHT = Colours(**{name: QColor(pair[0]) for name, pair in _LIGHT_AND_DARK.items()})
DARK = Colours(**{name: QColor(pair[1]) for name, pair in _LIGHT_AND_DARK.items()})

_in_force: Colours | None = None


def colours() -> Colours:
    return _in_force or LIGHT


def font(scale: float = 1, *, bold: bool = False, mono: bool = False) -> QFont:
    result = QApplication.font()
    points = result.pointSizeF() * scale
    if mono:
        result = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        result.setStyleHint(QFont.StyleHint.Monospace)
    result.setPointSizeF(points)
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return result


def scaled(pixels: int) -> int:
    """A width that was chosen for the usual size of font, at the system's."""
    return round(pixels * QFontInfo(QApplication.font()).pixelSize() / _USUAL_FONT_PIXELS)


def apply_theme(setting: str) -> None:
    """Restyles every widget for "light", "dark" or "system", if that changes anything."""
    global _in_force
    app = cast(QApplication, QApplication.instance())
    system_is_dark = app.styleHints().colorScheme() is Qt.ColorScheme.Dark
    wanted = DARK if setting == "dark" or (setting == "system" and system_is_dark) else LIGHT
    if wanted is _in_force:
        return
    if _in_force is None:
        app.setStyle("Fusion")
        readable = app.font()
        readable.setPointSizeF(max(readable.pointSizeF(), _SMALLEST_POINTS))
        app.setFont(readable)
    _in_force = wanted
    app.setPalette(_palette(wanted))
    app.setStyleSheet(_style_sheet(wanted))


def _palette(theme: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(theme.raised, theme.window)
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (theme.window, (role.Base,)),
        (theme.card, (role.AlternateBase,)),
        (theme.raised, (role.ToolTipBase,)),
        (theme.muted, (role.PlaceholderText,)),
        (theme.accent, (role.Highlight, role.Accent, role.Link)),
        (theme.on_accent, (role.HighlightedText,)),
    ):
        for each in roles:
            palette.setColor(each, colour)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, theme.faint)
    return palette


def _style_sheet(theme: Colours) -> str:
    named = theme._asdict() | {f"{tone}_wash": theme.wash(tone, 0.1) for tone in Tone}
    return Template(resource("styles", "owl.qss").read_text(encoding="utf-8")).substitute(
        {name: colour.name(QColor.NameFormat.HexArgb) for name, colour in named.items()},
        images=resource("styles").as_posix(),
        tick="tick-dark" if theme.is_dark else "tick-light",
    )
