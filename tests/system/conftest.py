import pytest

from tests.support.desktop import Desktop


@pytest.fixture(autouse=True)
def no_system_bus(monkeypatch, tmp_path):
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={tmp_path}/no-system-bus")


@pytest.fixture
def desktop(monkeypatch):
    with Desktop(tray=False) as desktop:
        desktop.adopt(monkeypatch)
        yield desktop
