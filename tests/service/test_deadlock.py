import subprocess
import sys

# Restyling takes Qt's shared signal locks while it holds Python's lock.
RESTYLING_WHILE_CLIENTS_COME_AND_GO = """
import sys, threading
from pathlib import Path
from PySide6.QtWidgets import QApplication, QLabel, QWidget
from owl_desktop.control.app import ListSettings
from owl_desktop.service.client import Client
from tests.support.app import RunningApp

qt = QApplication()
sys.setswitchinterval(0.0001)
window = QWidget()
labels = [QLabel(window) for _ in range(20)]
with RunningApp(Path(sys.argv[1])) as app:
    send = Client(app.paths).send
    clients = threading.Thread(target=lambda: [send(ListSettings()) for _ in range(2000)])
    clients.start()
    while clients.is_alive():
        window.setStyleSheet("" if window.styleSheet() else "QLabel { color: red }")
"""


def test_a_closing_connection_never_deadlocks_with_the_window(tmp_path, pytestconfig):
    argv = [sys.executable, "-c", RESTYLING_WHILE_CLIENTS_COME_AND_GO, tmp_path]
    done = subprocess.run(argv, cwd=pytestconfig.rootpath, timeout=120, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
