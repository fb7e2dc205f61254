"""A private, throwaway X11 desktop, and a user's hands and eyes on it."""

import os
import re
import signal
import subprocess
from pathlib import Path
from typing import NamedTuple

from tests.support.waiting import wait_until

_RIG = Path(__file__).with_name("desktop-rig")
# The rig lasts until its standard input closes, so it also goes if the tests are killed.
_REPORT_AND_STAY = r"env -0; printf '\0'; exec cat >/dev/null"
_PRINTED_NOTIFICATION = re.compile(
    r"^\{\n\tappname: '(?P<app>.*?)'\n\tsummary: '(?P<title>.*?)'\n\tbody: '(?P<body>.*?)'\n\ticon:"
    r"(?P<rest>.*?)^\}$",
    re.DOTALL | re.MULTILINE,
)
_PRINTED_ACTION = re.compile(r'^\t\t"(.*)": "(.*)"$', re.MULTILINE)
_DRAG_STEP_PX = 8


class Window(NamedTuple):
    id: int
    title: str
    x: int
    y: int
    width: int
    height: int

    def at(self, x, y):
        """A point within the window, on the screen."""
        return self.x + x, self.y + y

    @property
    def centre(self):
        return self.at(self.width // 2, self.height // 2)


class Notification(NamedTuple):
    app: str
    title: str
    body: str  # as sent, so with markup escaped
    actions: dict[str, str]  # labels by key


class Desktop:
    """Xvfb, a window manager, a tray, a session bus, dunst and an unlocked keyring.

    Give `env` to whatever should run on it. It has a home of its own, in `env["HOME"]`.
    """

    def __init__(self, *, tray=True, notifications=True, keyring=True, screen=(1280, 800)):
        parts = {"tray": tray, "notifications": notifications, "keyring": keyring}
        self.screen = screen
        self._settings = {
            "PATH": os.environ["PATH"],
            "RIG_WITHOUT": " ".join(name for name, wanted in parts.items() if not wanted),
            "RIG_SCREEN": "{}x{}x24".format(*screen),
        }

    def __enter__(self):
        self._rig = subprocess.Popen(
            [_RIG, "sh", "-c", _REPORT_AND_STAY],
            env=self._settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
        report = b""
        while not report.endswith(b"\0\0"):
            if not (more := self._rig.stdout.read1()):
                self.__exit__()
                raise AssertionError("the desktop did not start; its standard error says why")
            report += more
        env = dict(entry.split("=", 1) for entry in report.decode().split("\0") if entry)
        self.folder = Path(env["RIG_DIR"])
        private = ("RIG_", "PWD", "OLDPWD", "SHLVL", "_")
        self.env = {name: value for name, value in env.items() if not name.startswith(private)}
        return self

    def __exit__(self, *_):
        self._rig.communicate()

    def adopt(self, monkeypatch):
        """Puts the test's own process on this desktop, apart from Qt, which stays offscreen."""
        for name, value in self.env.items():
            if name != "QT_QPA_PLATFORM":
                monkeypatch.setenv(name, value)

    def run(self, *argv, check=True):
        """Runs a program on the desktop, and returns what it printed."""
        argv = [str(part) for part in argv]
        done = subprocess.run(argv, env=self.env, capture_output=True, text=True, timeout=60)
        assert not (check and done.returncode), f"{argv} failed: {done.stderr}"
        return done.stdout

    def kill(self, part):
        """Crashes "display", "bus", "tray", "notifications" or "keyring"."""
        os.kill(int((self.folder / "log" / f"{part}.pid").read_text()), signal.SIGKILL)

    def press(self, *keys):
        """Presses keys such as "Return" or "ctrl+n". With none, Shift: input that does nothing."""
        self.run("xdotool", "key", *(keys or ["Shift_L"]))

    def type(self, text):
        self.run("xdotool", "type", "--", text)

    def move(self, x, y):
        self.run("xdotool", "mousemove", x, y)

    def click(self, x, y, *, button=1, times=1):
        self.run("xdotool", "mousemove", x, y, "click", "--repeat", times, "--delay", 40, button)

    def drag(self, start, end):
        """Drags in small steps, as a hand does: toolkits ignore a jump."""
        (x0, y0), (x1, y1) = start, end
        steps = max(abs(x1 - x0) // _DRAG_STEP_PX, abs(y1 - y0) // _DRAG_STEP_PX, 4)
        script = ["mousemove", x0, y0, "mousedown", 1, "sleep", 0.1]
        for step in range(1, steps + 1):
            x, y = x0 + (x1 - x0) * step // steps, y0 + (y1 - y0) * step // steps
            script += ["mousemove", x, y, "sleep", 0.03]
        self.run("xdotool", *script, "sleep", 0.2, "mouseup", 1)

    def windows(self, title=".", *, pid=None):
        """The visible windows whose title matches a regular expression."""
        owner = ["--all", "--pid", pid] if pid else []
        ids = self.run("xdotool", "search", "--onlyvisible", *owner, "--name", title, check=False)
        return [window for each in ids.split() if (window := self._describe(int(each)))]

    def window(self, title=".", *, pid=None):
        """Waits for such a window."""
        return wait_until(lambda: self.windows(title, pid=pid), f"a window titled {title}")[0]

    def focus(self, window):
        self.run("xdotool", "windowactivate", "--sync", window.id)

    def tray_icons(self):
        """The icons in the tray, as windows."""
        tree = self.run("xwininfo", "-tree", "-name", "panel")
        named = re.findall(r'^\s+(0x[0-9a-f]+) ".*": \("(?!panel|trayer)', tree, re.MULTILINE)
        return [icon for each in named if (icon := self._describe(int(each, 16)))]

    def screenshot(self, path, window=None):
        self.run("import", "-window", window.id if window else "root", path)
        return Path(path)

    def notifications(self):
        """Every notification so far, oldest first."""
        log = (self.folder / "log" / "notifications").read_text()
        return [
            Notification(
                *each.group("app", "title", "body"), dict(_PRINTED_ACTION.findall(each[4]))
            )
            for each in _PRINTED_NOTIFICATION.finditer(log)
        ]

    def notification(self, text=""):
        """Waits for a notification with this text in its title or body, and returns the last."""
        return wait_until(
            lambda: [each for each in self.notifications() if text in f"{each.title}\n{each.body}"],
            lambda: f"a notification with {text!r} among {self.notifications()}",
        )[-1]

    def click_notification(self, button=None):
        """Invokes the top notification's default action, or the button with this label.

        This goes over the bus, so it does not count as the user's input.
        """
        wait_until(lambda: int(self.run("dunstctl", "count", "displayed")), "a notification")
        if button is None:
            self.run("dunstctl", "action", 0)
        else:
            (self.folder / "button").write_text(f"#{button} ")
            self.run("dunstctl", "context")

    def close_notifications(self):
        self.run("dunstctl", "close-all")

    def _describe(self, window_id):
        facts = self.run("xwininfo", "-id", window_id, check=False)
        if not (title := re.search(r'Window id: \S+ "?(.*?)"?$', facts, re.MULTILINE)):
            return None
        names = ("Absolute upper-left X", "Absolute upper-left Y", "Width", "Height")
        numbers = [re.search(rf"{name}: +(-?\d+)", facts) for name in names]
        return Window(window_id, title[1], *(int(n[1]) for n in numbers)) if all(numbers) else None
