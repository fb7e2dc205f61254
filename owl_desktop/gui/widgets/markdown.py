"""An Agent's Markdown, rendered so that it loads nothing and runs nothing."""

import math
from collections.abc import Iterator

from PySide6.QtCore import QEvent, QSize, QUrl
from PySide6.QtGui import (
    QCursor,
    QDesktopServices,
    QTextBlock,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QSizePolicy, QTextBrowser, QToolTip

from owl_desktop.core.text import printable
from owl_desktop.gui.theme import SMALL, colours, font
from owl_desktop.gui.widgets.labels import tooltip

_FEATURES = (
    QTextDocument.MarkdownFeature.MarkdownDialectGitHub
    | QTextDocument.MarkdownFeature.MarkdownNoHTML
)
_LONGEST_CHARS = 66_000
_LONGEST_LINE_CHARS = 2000  # Qt takes quadratic time to wrap one long word
_PARAGRAPH_GAP = 8
_LIST_INDENT = 18
_Property = QTextFormat.Property


class MarkdownView(QTextBrowser):
    """Asks to be as tall as its text, and scrolls if it gets less.

    HTML stays text, and an image is only named. A click opens a link to the web, and no other.
    """

    def __init__(self, name: str, longest_chars: int = _LONGEST_CHARS) -> None:
        super().__init__(openLinks=False)
        self.setTabChangesFocus(True)
        self._source, self._longest_chars = "", longest_chars
        self._colours = colours()
        self.setAccessibleName(name)
        self.setProperty("bare", True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.document().setDocumentMargin(0)
        self.document().setIndentWidth(_LIST_INDENT)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)
        self.anchorClicked.connect(self._open)
        self.highlighted.connect(self._show_address)

    def show_markdown(self, text: str) -> None:
        """The same text again changes nothing, so selection and scroll survive updates."""
        if text != self._source:
            self._source = text
            self._render()

    def sizeHint(self) -> QSize:
        return QSize(0, math.ceil(self.document().size().height()) + 2 * self.frameWidth())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, min(self.sizeHint().height(), 2 * self.fontMetrics().lineSpacing()))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() is QEvent.Type.StyleChange and self._colours is not colours():
            self._colours = colours()
            self._render()
        super().changeEvent(event)

    def _render(self) -> None:
        document = self.document()
        # Laying out an image would read its file, so layout waits until they are gone.
        document.setLayoutEnabled(False)
        document.setMarkdown(_bounded(self._source, self._longest_chars), _FEATURES)
        for block in reversed(list(_blocks(document))):
            _restyle(block)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                look = frame.format()
                look.setBorderBrush(colours().outline)
                look.setBorder(0.5)
                look.setBorderCollapse(False)
                look.setBorderStyle(look.BorderStyle.BorderStyle_Solid)
                look.setCellSpacing(0)
                look.setTopMargin(_PARAGRAPH_GAP)
                frame.setFormat(look)
        document.setLayoutEnabled(True)
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.updateGeometry()

    def _open(self, url: QUrl) -> None:
        if url.scheme() in ("http", "https"):
            QDesktopServices.openUrl(url)

    def _show_address(self, url: QUrl) -> None:
        QToolTip.showText(QCursor.pos(), tooltip(url.toString()), self)


def _bounded(text: str, longest: int) -> str:
    lines = [
        line[start : start + _LONGEST_LINE_CHARS]
        for line in printable(text[:longest]).split("\n")
        for start in range(0, len(line) or 1, _LONGEST_LINE_CHARS)
    ]
    if (left := len(text) - longest) > 0:
        lines += ["", f"… and {left:,} more characters, too many to show."]
    return "\n".join(lines)


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def _restyle(block: QTextBlock) -> None:
    cursor, look = QTextCursor(block), block.blockFormat()
    is_code = look.hasProperty(_Property.BlockCodeLanguage)
    follows_code = block.previous().blockFormat().hasProperty(_Property.BlockCodeLanguage)
    gap = _PARAGRAPH_GAP // 2 if block.textList() else _PARAGRAPH_GAP
    is_flush = not block.blockNumber() or (is_code and follows_code) or cursor.currentTable()
    look.setTopMargin(0 if is_flush else gap)
    look.setBottomMargin(0)
    if is_code:
        look.setNonBreakableLines(False)
        look.setBackground(colours().line)
    cursor.setBlockFormat(look)
    for span in reversed(block.textFormats()):
        cursor.setPosition(block.position() + span.start)
        cursor.setPosition(cursor.position() + span.length, QTextCursor.MoveMode.KeepAnchor)
        letters = span.format
        if letters.isImageFormat():
            name = letters.stringProperty(_Property.ImageAltText)
            cursor.insertText(f"[image: {name}]" if name else "[image]", QTextCharFormat())
            continue
        letters.clearProperty(_Property.FontSizeAdjustment)  # headings are only bold
        if is_code or letters.fontFixedPitch():
            letters.clearProperty(_Property.FontPixelSize)
            letters.setFont(font(SMALL, mono=True))
            letters.setBackground(colours().line)
        if letters.isAnchor():
            letters.setForeground(colours().accent)
        cursor.setCharFormat(letters)
