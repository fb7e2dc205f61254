"""Builds an environment in which a tool can act only as the Account that was meant."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from owl_desktop.agents.driver import Assignment, Identity
from owl_desktop.agents.files import tool_folder
from owl_desktop.core import remedies
from owl_desktop.core.accounts import SignIn
from owl_desktop.core.errors import OwlError
from owl_desktop.core.record import Record
from owl_desktop.system.folders import make_private_folder

SIGN_IN_WORDS = {
    SignIn.EXISTING: "the tool's existing login",
    SignIn.SEPARATE: "a separate login",
    SignIn.TOKEN: "a token",
    SignIn.API_KEY: "an API key",
}


class Variables(Record, frozen=True, kw_only=True):
    """The environment variables through which a tool is signed in and tuned."""

    secrets: dict[SignIn, str]
    other_credentials: tuple[str, ...] = ()
    home: str | None = None  # names the folder of its login
    defaults: dict[str, str] = {}  # which an Account or a Project may override

    @property
    def credentials(self) -> frozenset[str]:
        return frozenset({*self.secrets.values(), *self.other_credentials})

    def signed_out(self, identity: Identity, project_env: Mapping[str, str]) -> dict[str, str]:
        # A Project's variables are meant for its own code, so the Account's win.
        env = {**identity.env, **self.defaults, **project_env, **identity.account.env}
        credentials = self.credentials
        return {name: value for name, value in env.items() if name.upper() not in credentials}

    def with_own_folder(self, identity: Identity, project_env: Mapping[str, str]) -> dict[str, str]:
        """Names the folder of a separate login, without making it."""
        env = self.signed_out(identity, project_env)
        if identity.account.sign_in is SignIn.SEPARATE and self.home:
            env[self.home] = str(identity.folder)
        return env

    def at_home(self, identity: Identity, project_env: Mapping[str, str]) -> dict[str, str]:
        if identity.account.sign_in is SignIn.SEPARATE and self.home:
            _make_own_folder(identity)
        return self.with_own_folder(identity, project_env)

    def signed_in(self, identity: Identity, project_env: Mapping[str, str]) -> dict[str, str]:
        env = self.at_home(identity, project_env)
        if identity.account.sign_in.has_secret:
            env[self.secrets[identity.account.sign_in]] = _secret(identity)
        return env

    def for_agent(self, assignment: Assignment) -> dict[str, str]:
        return self.signed_in(assignment.identity, assignment.project.env) | assignment.git_env

    def by_hand(
        self, identity: Identity, project_env: Mapping[str, str], tool: str, folder: str
    ) -> dict[str, str]:
        """Without the defaults, which are for the night. The tool's own folder is to be that."""
        env = replace(self, defaults={}).signed_in(identity, project_env)
        # Naming the usual folder is not the same as naming none: Claude Code's state moves with it.
        if self.home and tool_folder(env, tool) != Path(folder):
            env.pop(self.home, None)
            env |= {} if tool_folder(env, tool) == Path(folder) else {self.home: folder}
        return env

    def for_logout(self, identity: Identity) -> dict[str, str]:
        """Names the Account's own folder, however it signs in now."""
        separate = replace(identity.account, sign_in=SignIn.SEPARATE)
        return self.at_home(replace(identity, account=separate), {})

    def for_login(self, identity: Identity) -> dict[str, str]:
        account = identity.account
        if account.sign_in.has_secret:
            raise OwlError(
                f"Account “{account.name}” signs in with {SIGN_IN_WORDS[account.sign_in]}, "
                "not a login.",
                remedy=remedies.sign_in(account),
            )
        return self.signed_in(identity, {})


def _secret(identity: Identity) -> str:
    if not identity.secret:
        account = identity.account
        raise OwlError(
            f"Account “{account.name}” needs {SIGN_IN_WORDS[account.sign_in]}, and Owl has none.",
            remedy=remedies.sign_in(account),
        )
    return identity.secret


def _make_own_folder(identity: Identity) -> None:
    try:
        make_private_folder(identity.folder)
    except OSError as error:
        raise OwlError(f"Cannot make the folder {identity.folder}: {error.strerror}.") from error
