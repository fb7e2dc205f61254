import pytest
from PySide6.QtCore import QObject, QPoint, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices, QImage

from owl_desktop.gui.widgets.markdown import MarkdownView
from tests.support.gui import MARKUP


@pytest.fixture
def view(qtbot):
    qtbot.addWidget(view := MarkdownView("Summary"))
    view.show()
    return view


def test_markdown_is_rendered_and_html_stays_text(view):
    view.show_markdown(f"## Question\n\nIs `a<b` **right**?\n\n- yes\n- no\n\n{MARKUP}")
    *lines, markup = view.toPlainText().split("\n")
    assert lines == ["Question", "Is a<b right?", "yes", "no"]
    assert markup == MARKUP.replace("&amp;", "&")


def test_an_image_is_named_and_never_loaded(view, tmp_path):
    QImage(50, 900, QImage.Format.Format_RGB32).save(str(tmp_path / "tall.png"))
    view.show_markdown(f"See ![the chart]({tmp_path}/tall.png).")
    assert view.toPlainText() == "See [image: the chart]."
    assert view.sizeHint().height() < 100


@pytest.mark.parametrize(
    ("address", "opens"), [("https://example.invalid/a", True), ("file:///tmp/run.sh", False)]
)
def test_only_a_link_to_the_web_opens(view, qtbot, address, opens):
    opened = []

    class Desktop(QObject):
        @Slot(QUrl)
        def show(self, url):
            opened.append(url.toString())

    desktop, scheme = Desktop(), QUrl(address).scheme()
    QDesktopServices.setUrlHandler(scheme, desktop, "show")
    view.show_markdown(f"[A link to click]({address})")
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(12, 8))
    QDesktopServices.unsetUrlHandler(scheme)
    assert (opened, view.toPlainText()) == ([address] * opens, "A link to click")
