"""Finds a repository's pull request template, and fills it in."""

import os
import re

from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_TEMPLATE_BYTES
from owl_desktop.core.text import decode, printable
from owl_desktop.git import trees
from owl_desktop.git.repo import Repo

_PLACES = (  # the first with exactly one file wins
    r"\.github/pull_request_template(\.md|\.txt)?",
    r"pull_request_template(\.md|\.txt)?",
    r"docs/pull_request_template(\.md|\.txt)?",
    r"\.gitlab/merge_request_templates/default\.md",
    r"(\.github/|docs/)?pull_request_template/[^/]+\.md",
    r"\.gitlab/merge_request_templates/[^/]+\.md",
)
_HIDDEN = re.compile(
    r"<!--.*?-->|^ {0,3}(?P<fence>`{3,}|~{3,}).*?^ {0,3}(?P=fence)[`~]*[ \t]*$|`[^`\n]+`",
    re.DOTALL | re.MULTILINE,
)
_LEFT_OPEN = re.compile(r"<!--|^ {0,3}(```|~~~)", re.MULTILINE)
_HEADING = re.compile(
    r"^(?: {0,3}#{1,6}[ \t].*|\*\*.+\*\*:?[ \t]*|\w.*\n[=-]{3,}[ \t]*)$", re.MULTILINE
)
_COMMENTS = re.compile(r"(\s*<!--.*?-->[^\n]*)*", re.DOTALL)
_ASKS_FOR_SUMMARY = re.compile(r"summar|descri|overview|\bwhat\b|\bchanges\b|purpose", re.I)
_ASKS_FOR_EVIDENCE = re.compile(r"\btest|verif|validat", re.I)
_ASKS_FOR_OTHER = re.compile(r"\b(types?|kind|checklist|breaking|issues?)\b", re.I)


def template_at(repo: Repo, commit: str) -> str:
    """Empty if there is none, or several to choose from. Refuses one that it cannot use."""
    files = {path: blob for path, blob in trees.files_of(repo, commit).items() if blob.is_file}
    named = [path for path in files if "_request_template" in path.lower()]
    for place in _PLACES:
        found = [path for path in named if re.fullmatch(place, path, re.IGNORECASE)]
        if len(found) == 1:
            (path,) = found
            if int(repo.git("cat-file", "-s", files[path].id)) > MAX_TEMPLATE_BYTES:
                raise OwlError(f"{path} is larger than {MAX_TEMPLATE_BYTES:,} bytes.")
            return printable(decode(os.fsencode(trees.read(repo, files[path])), path)).strip()
    return ""


def fill(template: str, summary: str, evidence: str) -> str:
    """Adds each under the heading that asks for it, or else at the top and at the end.

    The template's own text stays as it is, and so do its boxes.
    """
    visible = _HIDDEN.sub(lambda found: re.sub(r"[^\n]", "\0", found[0]), template)
    if _LEFT_OPEN.search(visible):  # it would swallow whatever came after it
        return _joined(summary, evidence, template)
    headings = list(_HEADING.finditer(visible))
    ends = [*(each.start() for each in headings[1:]), len(template)]
    summary_at, evidence_at = None, None
    for heading, end in zip(headings, ends, strict=False):
        if _ASKS_FOR_OTHER.search(heading[0]):
            continue
        if _ASKS_FOR_EVIDENCE.search(heading[0]):
            evidence_at = evidence_at or end
        elif summary_at is None and _ASKS_FOR_SUMMARY.search(heading[0]):
            comments = _COMMENTS.match(template, heading.end())
            summary_at = comments.end() if comments else heading.end()
    additions = [(summary_at or 0, summary), (evidence_at or len(template), evidence)]
    (first, one), (second, other) = sorted(additions, key=lambda addition: addition[0])
    return _joined(template[:first], one, template[first:second], other, template[second:])


def _joined(*blocks: str) -> str:
    return "\n\n".join(block.strip("\n") for block in blocks if block.strip()) + "\n"
