import subprocess
import sys

_KEPT_SOURCES = """
import linecache
import owl_desktop.app, owl_desktop.gui.shell.window
kept = [name for name in linecache.cache if "owl_desktop" in name]
assert not kept, kept
"""


def test_the_app_keeps_no_source_text_in_memory():
    subprocess.run([sys.executable, "-c", _KEPT_SOURCES], check=True)
