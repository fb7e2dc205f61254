"""Questions about what the user has taught an Account's tool."""

from owl_desktop.control.command import Query
from owl_desktop.core.kit import Item


class ListKit(Query[tuple[Item, ...]], frozen=True):
    """What a Project's next Agent would get, and what would be left out.

    A prompt can begin with /NAME for each item that `can_be_called`.
    """

    project: str


class ListServers(Query[tuple[Item, ...]], frozen=True):
    """The MCP servers that a Project of this Account and repository could turn on."""

    account: str
    path: str = ""
