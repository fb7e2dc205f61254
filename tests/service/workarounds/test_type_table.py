import subprocess
import sys

_COUNT = """
import importlib, pkgutil
from shiboken6 import Shiboken
from owl_desktop import app, gui
from owl_desktop.service.workarounds.type_table import ROOM_FOR_CLASSES, grow_type_table

def family(kind):
    return {kind}.union(*map(family, kind.__subclasses__()))

grow_type_table()
for module in pkgutil.walk_packages(gui.__path__, "owl_desktop.gui."):
    importlib.import_module(module.name)
# Qt loads about half as many again as the pages are used.
assert 100 < len(family(Shiboken.Object)) < ROOM_FOR_CLASSES / 2, len(family(Shiboken.Object))
"""


def test_the_table_has_room_for_all_of_the_windows_classes_and_keeps_no_spare_one():
    subprocess.run([sys.executable, "-c", _COUNT], check=True)
