"""Deletes the conversations that Owl's Runs had."""

from collections.abc import Iterable

from owl_desktop.agents.conversations.registry import require_archive
from owl_desktop.core.accounts import Account
from owl_desktop.core.conversations.records import Conversation
from owl_desktop.core.errors import OwlError, describe_os_error
from owl_desktop.runs.identities import Identities
from owl_desktop.system.paths import Paths


def delete_own(paths: Paths, own: Iterable[tuple[Account, Conversation]]) -> None:
    """Safe to repeat."""
    for account, conversation in own:
        identity = Identities(paths).without_secret(account)
        try:
            require_archive(conversation.driver).delete(identity, conversation)
        except OSError as error:
            raise OwlError(describe_os_error(error)) from error
