"""Claude Code sends any file that a prompt names as @PATH, wherever the file is."""

import os
import re

from owl_desktop.agents.driver import Assignment
from owl_desktop.agents.files import is_inside

# It runs to a plain space: Python's \s has characters that Claude Code takes as part of a path.
_MENTION = re.compile(r'(?<!\w)@(?:"(?P<quoted>[^"\n]+)")?(?P<bare>[^ \t\r\n@]*)')
# Claude Code ends a bare path at its last ASCII letter or digit, and takes #L3-9 for lines.
_BARE_PATH = re.compile(r"[^#]*\w", re.ASCII)
_PLAIN_NAME = re.compile(r"@(?P<first>\w[\w-]*)(/\w[\w-]*)*[,.;:!?)`]*", re.ASCII)
# Neither addition has a width. A mention must follow a space, and the first is none. It ends at a
# space, and to Claude Code the second is one. Spoiling only the path fails on @x/../secret.
_PLAIN_AT = "\u2060@\ufeff"


def guard_mentions(assignment: Assignment) -> tuple[str, dict[str, str]]:
    """The prompt and the variables with which only the user's own mentions bring a file."""
    written = [mention for words in assignment.own_words for mention in _MENTION.finditer(words)]
    own = {each[0] for each in written if _names_a_file_of_the_repository(each, assignment)}
    if not own:
        return assignment.prompt, {"CLAUDE_CODE_DISABLE_FILE_MENTIONS": "1"}
    # An Agent would copy the additions into code, along with `@types/node`.
    own |= {each[0] for each in written if _names_nothing(each, assignment)}

    def guarded(mention: re.Match[str]) -> str:
        is_whole = not mention.string.startswith("@", mention.end())
        is_kept = mention[0] in own and is_whole
        return mention[0] if is_kept else mention[0].replace("@", _PLAIN_AT)

    return _MENTION.sub(guarded, assignment.prompt), {}


def guard_page(assignment: Assignment, text: str) -> str:
    """A repository's skill or command, in which no mention names a file outside the worktree.

    The others stay as they are, since an Agent copies code such as `@pytest.fixture` from a skill.
    """

    def guarded(mention: re.Match[str]) -> str:
        name = _name_in(mention)
        path = assignment.folders[-1] / name
        is_elsewhere = os.path.lexists(path) and not is_inside(path, assignment.worktree)
        leads_out = is_elsewhere or name.startswith("~") or ".." in name.split("/")
        return mention[0].replace("@", _PLAIN_AT) if leads_out else mention[0]

    return _MENTION.sub(guarded, text)


def _name_in(mention: re.Match[str]) -> str:
    bare = _BARE_PATH.match(mention["bare"])
    return (mention["quoted"] or "").partition("#")[0] or (bare[0] if bare else "")


def _names_a_file_of_the_repository(mention: re.Match[str], assignment: Assignment) -> bool:
    name = _name_in(mention)
    path = assignment.folders[-1] / name
    return bool(name) and not name.startswith("~") and is_inside(path, assignment.worktree)


def _names_nothing(mention: re.Match[str], assignment: Assignment) -> bool:
    name = _PLAIN_NAME.fullmatch(mention[0])
    return name is not None and not os.path.lexists(assignment.folders[-1] / name["first"])
