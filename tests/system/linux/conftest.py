import pytest

from tests.support.desktop import Desktop


@pytest.fixture
def desktop(monkeypatch):
    with Desktop(tray=False) as desktop:
        desktop.adopt(monkeypatch)
        yield desktop


@pytest.fixture
def bare_desktop(monkeypatch):
    with Desktop(tray=False, notifications=False, keyring=False) as desktop:
        desktop.adopt(monkeypatch)
        yield desktop


@pytest.fixture
def bus(bare_desktop, monkeypatch):
    """The address of a bus of the test's own, which serves as both session and system bus."""
    address = bare_desktop.env["DBUS_SESSION_BUS_ADDRESS"]
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", address)
    return address
