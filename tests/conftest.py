import os

import pytest

os.environ["QT_QPA_PLATFORM"] = "offscreen"


@pytest.fixture(autouse=True)
def fresh_home(request, tmp_path_factory, monkeypatch):
    """No test sees the settings, display or bus of whoever runs it."""
    home = tmp_path_factory.mktemp("home")
    outside = ("XDG_", "DBUS_", "DISPLAY", "WAYLAND_DISPLAY", "GIT_", "OWL_HOME", "SHELL")
    outside += ("CLAUDE_", "CODEX_")
    for name in [name for name in os.environ if name.startswith(outside)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={home}/no-system-bus")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    ref_format = os.environ.get("OWL_TEST_REF_FORMAT")
    if ref_format and not request.node.get_closest_marker("ref_files"):
        monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", ref_format)
    return home
