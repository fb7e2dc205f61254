"""MCP servers, as items of a kit."""

from collections.abc import Collection, Mapping
from pathlib import PurePath
from urllib.parse import urlsplit

from owl_desktop.agents.events import Node
from owl_desktop.core.kit import Item, Kind
from owl_desktop.core.text import first_line


def server_items(
    servers: Mapping[str, Node], chosen: Collection[str], *, with_others: bool = False
) -> list[Item]:
    """The chosen ones, even if they are gone, and perhaps the others."""
    names = sorted({*chosen, *(servers if with_others else ())})
    return [
        Item(
            Kind.MCP_SERVER,
            name,
            about=_about(servers.get(name, Node())),
            left_out=_why_not(name, servers, chosen),
        )
        for name in names
    ]


def _why_not(name: str, servers: Collection[str], chosen: Collection[str]) -> str:
    if name not in servers:
        return "the tool has no such MCP server now"
    return "" if name in chosen else "the Project has not turned this MCP server on"


def _about(server: Node) -> str:
    """Only its program or its host, since arguments and addresses often hold keys."""
    try:
        host = urlsplit(server["url"].text).hostname
    except ValueError:
        host = None
    return first_line(host or PurePath(server["command"].text).name.partition(" ")[0])
