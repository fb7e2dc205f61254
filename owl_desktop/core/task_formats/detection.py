"""Finds out which format a file has, and reads it."""

import re

from owl_desktop.core.errors import OwlError
from owl_desktop.core.task_formats.data_files import read_data_file
from owl_desktop.core.task_formats.json_lists import json_in, read_json
from owl_desktop.core.task_formats.lists import read_list
from owl_desktop.core.task_formats.sections import read_org, read_plan
from owl_desktop.core.task_formats.tables import read_table
from owl_desktop.core.task_formats.tasks import no_tasks, tidied
from owl_desktop.core.task_list import TaskList
from owl_desktop.core.text import decode

# Western text has its accents one or two at a time. More in a row is another alphabet.
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{4}|[\x00\x81\x8d\x8f\x90\x9d]|^\xef\xbb\xbf")
# Read as a list, each line of these would become a Job.
_UNREAD = {
    "HTML": re.compile(
        r"\s*<(?:!doctype html|html|head|body|meta|ul|ol|table)\b.*</\w+>\s*$", re.I | re.S
    ),
    "XML": re.compile(r"\s*<(?:\?xml|opml|rss)\b"),
    "RTF": re.compile(r"\{\\rtf"),
    "iCalendar": re.compile(r"\s*BEGIN:VCALENDAR"),
}
_PACKED = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF-")
_SAVE_AS = "Save or export it as plain text, Markdown or CSV."


def read_any(data: bytes, name: str) -> TaskList:
    if data.startswith(_PACKED):
        raise OwlError(f"{name} is not a text file. {_SAVE_AS}")
    try:
        text = tidied(decode(data, name))
    except OwlError:
        if table := _read_as_excel_saves(data, name):
            return table
        raise
    if not text.strip():
        raise no_tasks(name)
    if kind := next((kind for kind, start in _UNREAD.items() if start.match(text)), None):
        raise OwlError(f"{name} is {kind}, which Owl does not read. {_SAVE_AS}")
    if json_text := json_in(text, name):
        return read_json(json_text, name)
    for read in (read_data_file, read_table, read_org, read_plan):
        if found := read(text, name):
            return found
    return read_list(text, name)


def _read_as_excel_saves(data: bytes, name: str) -> TaskList | None:
    """Excel's plain “CSV” is in Windows' own encoding."""
    if _NOT_WESTERN.search(data):
        return None
    table = read_table(tidied(decode(data.decode("cp1252").encode(), name)), name)
    caution = f"{name} is not UTF-8, and was read as Windows-1252. Check its accented letters."
    return table and TaskList(table.tasks, table.left_out, (caution,))
