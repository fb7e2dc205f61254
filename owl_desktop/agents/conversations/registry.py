"""The Drivers whose conversations Owl can carry on."""

from owl_desktop.agents.claude.archive import ClaudeArchive
from owl_desktop.agents.codex.archive import CodexArchive
from owl_desktop.agents.conversations.archive import Archive
from owl_desktop.core.errors import OwlError
from owl_desktop.core.text import first_line

ARCHIVES: tuple[Archive, ...] = (ClaudeArchive(), CodexArchive())


def archive_of(driver: str) -> Archive | None:
    return next((each for each in ARCHIVES if each.driver == driver), None)


def require_archive(driver: str, field: str | None = None) -> Archive:
    if archive := archive_of(driver):
        return archive
    tools = " and ".join(each.title for each in ARCHIVES)
    message = f"Only {tools} have conversations, and the Driver “{first_line(driver)}” has none."
    raise OwlError(message, field=field)
