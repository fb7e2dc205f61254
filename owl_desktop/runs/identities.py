"""What it takes to act as an Account. Each secret is read once, and kept only in memory."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait

from owl_desktop.agents.driver import Identity
from owl_desktop.agents.registry import driver_named
from owl_desktop.core import remedies
from owl_desktop.core.accounts import Account
from owl_desktop.core.errors import OwlError
from owl_desktop.git.runner import CutShortError
from owl_desktop.system import environment
from owl_desktop.system.folders import delete_folder
from owl_desktop.system.paths import Paths
from owl_desktop.system.secrets import Secrets

_LOOK_SECONDS = 0.1


class MissingSecretError(OwlError):
    """The Account's token or key cannot be read."""


class Identities:
    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._keyring = Secrets(paths)
        self._secrets: dict[int, str] = {}

    def without_secret(self, account: Account) -> Identity:
        return self._identity(account, None)

    def signed_in(self, account: Account, cancelled: Callable[[], bool]) -> Identity:
        if not account.sign_in.has_secret:
            return self.without_secret(account)
        if account.id not in self._secrets:
            self._secrets.setdefault(account.id, self._read(account, cancelled))
        return self._identity(account, self._secrets[account.id])

    def known_secret(self, account: Account) -> str | None:
        return self._secrets.get(account.id)

    def store(self, account: Account, secret: str) -> None:
        self._keyring.set(_entry(account), secret)
        self._secrets[account.id] = secret

    def forget(self, account: Account) -> None:
        self._secrets.pop(account.id, None)
        folder = self._paths.account_folder(account.id)
        try:
            if folder.exists():  # a login may be in the system's keyring, where only its tool looks
                driver_named(account.driver).log_out(self.without_secret(account))
        finally:
            delete_folder(folder)
            if account.sign_in.has_secret:
                self._keyring.delete(_entry(account))

    def _identity(self, account: Account, secret: str | None) -> Identity:
        folder = self._paths.account_folder(account.id)
        return Identity(account=account, folder=folder, env=environment.allowed(), secret=secret)

    def _read(self, account: Account, cancelled: Callable[[], bool]) -> str:
        # A locked keyring waits for a password, and nothing can interrupt that call.
        answer: Future[str | None] = Future()
        threading.Thread(target=self._ask, args=(account, answer), daemon=True).start()
        while not wait([answer], _LOOK_SECONDS).done:
            if cancelled():
                raise CutShortError
        try:
            secret = answer.result()
        except OwlError as error:
            raise MissingSecretError(error.message) from error
        if not secret:
            raise MissingSecretError(
                f"The keyring holds no token or key for the Account {account.name}.",
                remedy=remedies.sign_in(account),
            )
        return secret

    def _ask(self, account: Account, answer: Future[str | None]) -> None:
        try:
            answer.set_result(self._keyring.get(_entry(account)))
        except Exception as error:
            answer.set_exception(error)


def _entry(account: Account) -> str:
    return f"account-{account.id}"
