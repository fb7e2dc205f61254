from contextlib import suppress

from owl_desktop.system.linux.bus import Bus, BusError, Service

_PORTAL = Service(
    "org.freedesktop.portal.Desktop",
    "/org/freedesktop/portal/desktop",
    "org.freedesktop.portal.Settings",
)
# The portal's own setting is recent, so GNOME's and KDE's are read too.
_MEANS_REDUCED = {
    ("org.freedesktop.appearance", "reduced-motion"): 1,
    ("org.gnome.desktop.interface", "enable-animations"): False,
    ("org.kde.kdeglobals.KDE", "AnimationDurationFactor"): "0",
}


def prefers_reduced_motion() -> bool:
    with suppress(BusError), Bus.session() as bus:
        groups = [group for group, _ in _MEANS_REDUCED]
        (settings,) = bus.call(_PORTAL, "ReadAll", "as", groups, start=True)
        return any(
            key in settings.get(group, {}) and settings[group][key][1] == reduced
            for (group, key), reduced in _MEANS_REDUCED.items()
        )
    return False
