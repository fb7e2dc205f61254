import subprocess
import sys

from tests.support.desktop import Desktop
from tests.support.waiting import wait_until

APP = """
from PySide6.QtWidgets import *
app = QApplication([])
rows = QListWidget(windowTitle="Rows", dragDropMode=QListWidget.InternalMove)
rows.addItems(["a", "b", "c"])
rows.model().rowsMoved.connect(lambda: rows.setWindowTitle("First: " + rows.item(0).text()))
rows.setStyleSheet("QListWidget::item { height: 40px }")
rows.show()
tray = QSystemTrayIcon(app.style().standardIcon(QStyle.SP_DirIcon))
field = QLineEdit(windowTitle="Field")
field.returnPressed.connect(lambda: field.setWindowTitle(field.text()))
tray.activated.connect(field.show)
tray.show()
app.exec()
"""


def test_a_test_can_drag_click_and_type_on_a_real_window(tmp_path):
    with (
        Desktop() as desktop,
        subprocess.Popen([sys.executable, "-c", APP], env=desktop.env) as app,
    ):
        try:
            rows = desktop.window("^Rows$", pid=app.pid)
            desktop.drag(rows.at(30, 20), rows.at(30, 150))
            desktop.window("^First: b$")
            desktop.click(*wait_until(desktop.tray_icons)[0].centre)
            desktop.focus(desktop.window("^Field$"))
            desktop.type("-hoot")
            desktop.press("Return")
            desktop.window("^.hoot$")
            assert desktop.screenshot(tmp_path / "shot.png").read_bytes().startswith(b"\x89PNG")
        finally:
            app.kill()
    assert not desktop.folder.exists()


def test_desktops_at_once_share_nothing():
    bare = {"tray": False, "notifications": False, "keyring": False}
    with Desktop(**bare) as one, Desktop(**bare, screen=(640, 480)) as two:
        assert one.run("xdotool", "getdisplaygeometry") == "1280 800\n"
        assert two.run("xdotool", "getdisplaygeometry") == "640 480\n"
