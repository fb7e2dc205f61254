"""A key press and a look at the tray, without the milliseconds that starting a program costs."""

import ctypes
import os
from ctypes import POINTER, c_char_p, c_int, c_uint, c_ulong, c_void_p

_SHIFT_KEYCODE = 50
_ALL_PLANES, _Z_PIXMAP = 0xFFFFFFFF, 2


class _Image(ctypes.Structure):
    _fields_ = [("header", c_int * 4), ("pixels", POINTER(c_uint))]


class Screen:
    def __init__(self, desktop):
        os.environ["XAUTHORITY"] = desktop.env["XAUTHORITY"]
        self._x, self._test = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self._x.XOpenDisplay.restype = c_void_p
        self._x.XDefaultRootWindow.restype = c_ulong
        self._x.XGetImage.restype = POINTER(_Image)
        self._display = c_void_p(self._x.XOpenDisplay(c_char_p(desktop.env["DISPLAY"].encode())))
        self._root = c_ulong(self._x.XDefaultRootWindow(self._display))
        self._tray = desktop.window("^panel$")

    def press_key(self):
        for is_down in (1, 0):
            self._test.XTestFakeKeyEvent(self._display, _SHIFT_KEYCODE, is_down, c_ulong(0))
        self._x.XFlush(self._display)

    def colours_in_tray(self):
        tray = self._tray
        area = tray.x, tray.y, tray.width, tray.height
        image = self._x.XGetImage(self._display, self._root, *area, c_ulong(_ALL_PLANES), _Z_PIXMAP)
        colours = set(image.contents.pixels[: tray.width * tray.height])
        self._x.XDestroyImage(image)
        return len(colours)
