"""Tokens and keys, in the system's keyring and nowhere else."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from owl_desktop.core.errors import OwlError
from owl_desktop.system.paths import Paths

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

_WINDOWS_LONGEST = 1280  # characters: 2560 bytes of UTF-16
_LOGINS = "use the tool's existing login or a separate login instead of a token"


class Secrets:
    """One Owl's secrets. Any call may wait for the user to unlock the keyring."""

    def __init__(self, paths: Paths) -> None:
        self._service = f"Owl {paths.fingerprint}"

    def get(self, name: str) -> str | None:
        with _keyring() as keyring:
            return keyring.get_password(self._service, name)

    def set(self, name: str, secret: str) -> None:
        if sys.platform == "win32" and len(secret) > _WINDOWS_LONGEST:
            raise OwlError(
                f"Windows keeps secrets of up to {_WINDOWS_LONGEST:,} characters, and this has "
                f"{len(secret):,}. Check what was pasted, or {_LOGINS}."
            )
        with _keyring() as keyring:
            keyring.set_password(self._service, name, secret)

    def delete(self, name: str) -> None:
        """Does nothing if there is no such secret."""
        with _keyring() as keyring:
            if keyring.get_password(self._service, name) is not None:
                keyring.delete_password(self._service, name)

    def problem(self) -> str | None:
        """Why there is no keyring to use, and the fix. It never prompts."""
        try:
            with _keyring():
                return None
        except OwlError as error:
            return error.message


@contextmanager
def _keyring() -> "Iterator[KeyringBackend]":
    # Named, not discovered: a plug-in could otherwise put secrets in a plain file.
    if sys.platform == "win32":
        from keyring.backends.Windows import WinVaultKeyring as Keyring
    elif sys.platform == "darwin":
        from keyring.backends.macOS import Keyring
    else:
        from keyring.backends.SecretService import Keyring

    # Each backend lets its own library's errors through, and they share no base.
    try:
        Keyring.priority  # noqa: B018 (raises if the backend cannot work here)
    except Exception as error:
        raise OwlError(
            "There is no system keyring to keep a secret in. "
            f"Start one (on Linux: GNOME Keyring, KWallet or KeePassXC), or {_LOGINS}.",
            code="no_keyring",
        ) from error
    try:
        yield Keyring()  # type: ignore[no-untyped-call]
    except Exception as error:
        raise OwlError(f"The system keyring refused: {error} Unlock it, or {_LOGINS}.") from error
