"""Which user a process or a folder belongs to, and folders that are only that user's."""

import ctypes
import os
import sys
from contextlib import ExitStack
from ctypes import byref, sizeof
from ctypes.wintypes import BOOL, DWORD, HANDLE, LPVOID, LPWSTR
from pathlib import Path

from owl_desktop.system.windows import api

assert sys.platform == "win32"

_PROCESS_QUERY_LIMITED_INFORMATION = 0x1000
_TOKEN_QUERY, _TOKEN_USER = 8, 1
_SDDL_REVISION = _FILE_OBJECT = _OWNER_INFORMATION = 1
_ADMINISTRATORS = "S-1-5-32-544"


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (("size", DWORD), ("descriptor", LPVOID), ("is_inherited", BOOL))


def user_of(pid: int) -> str:
    """The security identifier of a process's user."""
    with ExitStack() as opened:
        process = api.checked(
            api.kernel32.OpenProcess(_PROCESS_QUERY_LIMITED_INFORMATION, False, pid)
        )
        opened.callback(api.kernel32.CloseHandle, process)
        token = HANDLE()
        api.checked(api.advapi32.OpenProcessToken(process, _TOKEN_QUERY, byref(token)))
        opened.callback(api.kernel32.CloseHandle, token)
        user, used = (LPVOID * 32)(), DWORD()  # TOKEN_USER begins with a pointer to the identifier
        api.checked(
            api.advapi32.GetTokenInformation(token, _TOKEN_USER, user, sizeof(user), byref(used))
        )
        return _as_text(user[0])


def create_private_folder(folder: Path) -> None:
    """Makes a folder for the user, the system and the administrators, unless it exists.

    `mkdir(mode=0o700)` names the folder's owner instead of the user. In an elevated terminal the
    owner is the administrators' group, which locks out the same user's other programs:
    https://github.com/python/cpython/issues/157876
    """
    trustees = (user_of(os.getpid()), "SY", "BA")
    rules = "D:P" + "".join(f"(A;OICI;FA;;;{trustee})" for trustee in trustees)
    descriptor = LPVOID()
    convert = api.advapi32.ConvertStringSecurityDescriptorToSecurityDescriptorW
    api.checked(convert(rules, _SDDL_REVISION, byref(descriptor), None))
    try:
        attributes = _SecurityAttributes(sizeof(_SecurityAttributes), descriptor, False)
        api.checked(api.kernel32.CreateDirectoryW(str(folder), byref(attributes)))
    except OSError as error:
        if not folder.is_dir():
            error.filename = str(folder)
            raise
    finally:
        api.kernel32.LocalFree(descriptor)


def is_owned_by_user(folder: Path) -> bool:
    """What the user makes in an elevated terminal belongs to the administrators, so that counts."""
    owner, descriptor = LPVOID(), LPVOID()
    wanted = (str(folder), _FILE_OBJECT, _OWNER_INFORMATION, byref(owner), None, None, None)
    if error := api.advapi32.GetNamedSecurityInfoW(*wanted, byref(descriptor)):
        raise ctypes.WinError(error)
    try:
        return _as_text(owner) in (user_of(os.getpid()), _ADMINISTRATORS)
    finally:
        api.kernel32.LocalFree(descriptor)


def _as_text(identifier: LPVOID | int | None) -> str:
    text = LPWSTR()
    api.checked(api.advapi32.ConvertSidToStringSidW(identifier, byref(text)))
    try:
        return text.value or ""
    finally:
        api.kernel32.LocalFree(ctypes.cast(text, LPVOID))
