"""The macOS functions that Owl calls. Each library is loaded when first needed."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_bool, c_char_p, c_double, c_int, c_long, c_uint32, c_void_p
from functools import cache
from typing import Any

from owl_desktop.system.native import declared

_UTF8 = 0x08000100


def _framework(name: str) -> ctypes.CDLL:
    return ctypes.CDLL(f"/System/Library/Frameworks/{name}.framework/{name}")


@cache
def core_foundation() -> ctypes.CDLL:
    return declared(
        _framework("CoreFoundation"),
        CFDictionaryGetValue=(c_void_p, c_void_p, c_void_p),
        CFNumberGetValue=(c_bool, c_void_p, c_long, c_void_p),
        CFRelease=(None, c_void_p),
        CFStringCreateWithCString=(c_void_p, c_void_p, c_char_p, c_uint32),
    )


@cache
def core_graphics() -> ctypes.CDLL:
    return declared(
        _framework("CoreGraphics"),
        CGEventSourceSecondsSinceLastEventType=(c_double, c_int, c_uint32),
    )


@cache
def iokit() -> ctypes.CDLL:
    return declared(
        _framework("IOKit"),
        IOPMAssertionCreateWithName=(c_int, c_void_p, c_uint32, c_void_p, c_void_p),
        IOPMAssertionRelease=(c_int, c_uint32),
        IOPMCopyAssertionsStatus=(c_int, c_void_p),
        IOPSGetTimeRemainingEstimate=(c_double,),
    )


@cache
def libsystem() -> ctypes.CDLL:
    return declared(
        ctypes.CDLL("/usr/lib/libSystem.B.dylib"),
        notify_cancel=(c_uint32, c_int),
        notify_register_file_descriptor=(c_uint32, c_char_p, c_void_p, c_int, c_void_p),
    )


@cache
def _objc() -> ctypes.CDLL:
    return declared(
        ctypes.CDLL("/usr/lib/libobjc.A.dylib"),
        objc_getClass=(c_void_p, c_char_p),
        sel_registerName=(c_void_p, c_char_p),
    )


def objc_class(framework: str, name: str) -> int:
    _framework(framework)
    return int(_objc().objc_getClass(name.encode()))


def send(receiver: int, selector: str, *arguments: Any, result: Any = c_void_p) -> Any:
    """Sends an Objective-C message, whose arguments are ctypes values."""
    # On Apple silicon objc_msgSend must be called with the method's exact prototype.
    prototype = ctypes.CFUNCTYPE(result, c_void_p, c_void_p, *map(type, arguments))
    message = prototype(("objc_msgSend", _objc()))
    return message(receiver, _objc().sel_registerName(selector.encode()), *arguments)


@contextmanager
def cf_string(text: str) -> Iterator[c_void_p]:
    string = core_foundation().CFStringCreateWithCString(None, text.encode(), _UTF8)
    try:
        yield c_void_p(string)
    finally:
        core_foundation().CFRelease(string)
