"""Tells the files that a program wrote from those that are worth reading."""

import re
from collections.abc import Mapping

from owl_desktop.core.review.records import FileKind

ATTRIBUTES = ("linguist-generated", "diff")

_LOCK = re.compile(
    r"""
    (^|/)(
        [^/]+\.lock(b|file)? | (package-lock|npm-shrinkwrap|packages\.lock)\.json | pnpm-lock\.yaml
        | go(\.work)?\.sum | pylock[^/]*\.toml | Package\.resolved | \.terraform\.lock\.hcl
    )$
    """,
    re.VERBOSE,
)
_GENERATED = re.compile(
    r"""
    \.min\.(js|css)$ | \.(js|css)\.map$ | _pb2(_grpc)?\.pyi?$ | \.pb\.(go|cc|h)$
    | \.(g|freezed)\.dart$ | \.[Dd]esigner\.cs$ | [._]generated\.\w+$
    | (^|/)(__generated__|node_modules)/
    """,
    re.VERBOSE,
)


def kind_of(path: str, attributes: Mapping[str, str]) -> FileKind:
    """`attributes` has the file's `ATTRIBUTES`, as `git check-attr` words them."""
    generated = attributes.get("linguist-generated")
    if generated in ("unset", "false"):
        return FileKind.CODE
    if _LOCK.search(path):
        return FileKind.LOCK
    if generated in ("set", "true") or attributes.get("diff") == "unset" or _GENERATED.search(path):
        return FileKind.GENERATED
    return FileKind.CODE
