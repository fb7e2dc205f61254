"""Real headless Wayland compositors, on a test's own `Desktop` bus. They need root."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from jeepney import DBusAddress, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from tests.support import debian_13
from tests.support.waiting import wait_until

_AS_NOBODY = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
_HEADLESS = {"WLR_BACKENDS": "headless", "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"}
_SWAY_CONFIG = """
xwayland disable
swaybg_command -
"""


class _Compositor:
    """Give `env` to whatever should run on it. `stop` and `start` crash and restart it."""

    def __init__(self, desktop):
        self._desktop = desktop

    def __enter__(self):
        self._folder = Path(tempfile.mkdtemp(prefix="wayland-"))
        self.env = {
            **self._desktop.env,  # DISPLAY stays, as it does with Xwayland
            "XDG_RUNTIME_DIR": str(self._folder),
            "XDG_SESSION_TYPE": "wayland",
            "WAYLAND_DISPLAY": "wayland-1",
        }
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        socket = self._folder / self.env["WAYLAND_DISPLAY"]
        socket.unlink(missing_ok=True)
        env = {k: v for k, v in self.env.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY")}
        self._process = self._launch(env)
        try:
            wait_until(
                lambda: self._process.poll() is not None or (socket.exists() and self._ready())
            )
        except AssertionError:
            self.stop()
            raise
        assert self._process.poll() is None, "the compositor did not start"

    def stop(self):
        if self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()

    def video(self):
        """Plays one for as long as this context lasts. The player asks to keep the screen on."""
        argv = ["mpv", "--really-quiet", "--vo=wlshm", "av://lavfi:testsrc=size=64x64:rate=5"]
        return debian_13.running(argv, self.env, self._folder)

    def _ready(self):
        return True


class Sway(_Compositor):
    def press(self):
        subprocess.run(["wtype", "-k", "Shift_L"], env=self.env, check=True, timeout=60)

    def _launch(self, env):
        config = self._folder / "config"
        config.write_text(_SWAY_CONFIG)
        shutil.chown(self._folder, "nobody")  # sway refuses to run as root
        argv = self._command([*_AS_NOBODY, "sway", "-c", config])
        return subprocess.Popen(argv, env=env | _HEADLESS, start_new_session=True)

    def _command(self, argv):
        return argv


class NewerSway(Sway):
    """Debian 13's, which has ext-idle-notify-v1. Debian 12's has only KDE's older protocol."""

    def _command(self, argv):
        env = {**_HEADLESS, "XDG_RUNTIME_DIR": self._folder}
        return debian_13.command(argv, env, self._folder)


class KWin(_Compositor):
    """Debian 13's, in a window of the desktop's X server, whose keyboard it then has."""

    def press(self):
        self._desktop.press()

    def _launch(self, env):
        screen = ["--x11-display", self.env["DISPLAY"], "--socket", self.env["WAYLAND_DISPLAY"]]
        argv = ["kwin_wayland", "--no-lockscreen", "--no-global-shortcuts", *screen]
        env = env | {"KWIN_COMPOSE": "Q"}  # draws without a graphics card
        inside = debian_13.command(argv, env, self._folder, self._desktop.folder)
        return subprocess.Popen(inside, start_new_session=True)

    def _ready(self):
        return self._desktop.run("xdotool", "getactivewindow", check=False)


class Mutter(_Compositor):
    _NAME = "org.gnome.Mutter.RemoteDesktop"

    def press(self):
        if not self._session:
            manager = DBusAddress("/org/gnome/Mutter/RemoteDesktop", self._NAME, self._NAME)
            (path,) = self._call(manager, "CreateSession")
            self._session = DBusAddress(path, self._NAME, f"{self._NAME}.Session")
            self._call(self._session, "Start")
        self._call(self._session, "NotifyPointerMotionRelative", "dd", (1.0, 1.0))

    def stop(self):
        super().stop()
        self._bus.close()

    def _launch(self, env):
        self._bus = open_dbus_connection(env["DBUS_SESSION_BUS_ADDRESS"])
        self._session = None
        options = ["--headless", "--wayland", "--no-x11", "--sm-disable"]
        screen = ["--virtual-monitor", "640x480", "--wayland-display", self.env["WAYLAND_DISPLAY"]]
        return subprocess.Popen(["mutter", *options, *screen], env=env, start_new_session=True)

    def _ready(self):
        return self._bus.bus_proxy.NameHasOwner(self._NAME)[0]

    def _call(self, *call):
        return unwrap_msg(self._bus.send_and_get_reply(new_method_call(*call), timeout=60))
