import pytest

from owl_desktop.system.motion import prefers_reduced_motion
from tests.support.desktop_services import FakeService


@pytest.mark.parametrize(
    ("settings", "reduced"),
    [
        ({"org.freedesktop.appearance": {"reduced-motion": ("u", 1)}}, True),
        ({"org.gnome.desktop.interface": {"enable-animations": ("b", False)}}, True),
        ({"org.kde.kdeglobals.KDE": {"AnimationDurationFactor": ("s", "0")}}, True),
        ({"org.gnome.desktop.interface": {"enable-animations": ("b", True)}}, False),
    ],
)
def test_the_portal_says_whether_motion_is_reduced(bus, settings, reduced):
    assert not prefers_reduced_motion()
    with FakeService(bus, "org.freedesktop.portal.Desktop", ReadAll=("a{sa{sv}}", (settings,))):
        assert prefers_reduced_motion() is reduced
