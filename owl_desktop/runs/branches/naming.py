"""Names for a Job's branch and worktree that nothing else has."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator

from owl_desktop.git.repo import HEADS

_SLUG_CHARS = 32


def short_name(job_id: int, title: str) -> str:
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall("[a-z0-9]+", plain))
    if len(slug) > _SLUG_CHARS:
        slug = slug[: _SLUG_CHARS + 1].rpartition("-")[0] or slug[:_SLUG_CHARS]
    return f"{job_id}-{slug or 'job'}"


def numbered(name: str) -> Iterator[str]:
    return itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))


def rival_refs(job_id: int, *, on_hosts: bool = True) -> list[str]:
    """Patterns for the refs that could be in a branch's way, here or on a host."""
    stems = (f"[oO][wW][lL]/{job_id}-*", f"[oO][wW][lL]-{job_id}-*")
    names = ("[oO][wW][lL]", *stems, *(f"{stem}/**" for stem in stems))
    places = (HEADS, "refs/remotes/*/") if on_hosts else (HEADS,)
    return [place + name for place in places for name in names]


def branch_names(refs: Iterable[str]) -> list[str]:
    """Of local and remote-tracking refs."""
    return [ref.split("/", 2 if ref.startswith(HEADS) else 3)[-1] for ref in refs]


def candidates(short: str, taken: Iterable[str]) -> Iterator[str]:
    # Git cannot keep branches under `owl/` beside one named `owl`.
    return numbered(("owl-" if "owl" in map(str.casefold, taken) else "owl/") + short)


def is_free(name: str, taken: Iterable[str]) -> bool:
    """Some file systems ignore case, and a name cannot also be a folder of names."""
    mine = f"{name.casefold()}/"
    others = (f"{each.casefold()}/" for each in taken)
    return not any(other.startswith(mine) or mine.startswith(other) for other in others)


def free_branch(short: str, taken: list[str]) -> str:
    return next(name for name in candidates(short, taken) if is_free(name, taken))
