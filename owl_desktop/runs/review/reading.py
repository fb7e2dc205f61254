"""A Job's diff, with the kind of each file and the place of each comment."""

from collections.abc import Sequence
from functools import cache

from owl_desktop.core.review import file_kinds, patches
from owl_desktop.core.review.records import (
    WORKTREE,
    Comment,
    Lines,
    PlacedComment,
    Reading,
    ReviewFile,
    Side,
    View,
)
from owl_desktop.core.work import FileChange, FileDiff
from owl_desktop.git import changes, contents
from owl_desktop.git.repo import Repo
from owl_desktop.runs.orders import Work
from owl_desktop.runs.review.spans import Span, span_of


def diff(repo: Repo, work: Work, view: View) -> tuple[FileDiff, ...]:
    with span_of(repo, work, view) as span:
        return _diff(span, view) if span else ()


def _diff(span: Span, view: View) -> tuple[FileDiff, ...]:
    return changes.diff(span.repo, span.before, span.after, ignore_space=view.ignore_space)


def reading(repo: Repo, work: Work, view: View, comments: Sequence[Comment]) -> Reading:
    with span_of(repo, work, view) as span:
        if span is None:
            return Reading(before="", after="")
        shown = _diff(span, view)
        is_whole = span.before == span.fork and not view.ignore_space
        whole = shown if is_whole else changes.diff(span.repo, span.fork, span.after)
        placed = _place(span, comments)
    digests = {each.change.path: patches.digest_of(each) for each in whole}
    paths = [each.change.path for each in shown]
    # The base's attributes, or an Agent could have its own changes folded away.
    attributes = contents.attributes_at(repo, span.fork, paths, file_kinds.ATTRIBUTES)
    conflicts = set(map(changes.as_text, span.conflicts))
    files = (
        ReviewFile(
            diff=each,
            kind=file_kinds.kind_of(path, attributes.get(path, {})),
            digest=digests.get(path, patches.UNCHANGED),
            conflicted=path in conflicts,
        )
        for path, each in zip(paths, shown, strict=True)
    )
    after = WORKTREE if span.is_live else span.after
    return Reading(before=span.before, after=after, files=tuple(files), comments=placed)


def place(repo: Repo, work: Work, comments: Sequence[Comment]) -> tuple[PlacedComment, ...]:
    with span_of(repo, work, View()) as span:
        return _place(span, comments) if span else tuple(map(_lost, comments))


def _lost(comment: Comment) -> PlacedComment:
    return PlacedComment(comment=comment, now=None, changed=True)


def _place(span: Span, comments: Sequence[Comment]) -> tuple[PlacedComment, ...]:
    repo = span.repo

    @cache
    def changed_between(old: str, new: str) -> dict[str, FileChange] | None:
        if old != new and not contents.exists(repo, old):
            return None
        found = (entry.change for entry in changes.entries_between(repo, old, new))
        return {each.old_path or each.path: each for each in found}

    @cache
    def patch(old: str, new: str) -> str:
        return changes.bare_hunks(repo, old, new)

    def placed(comment: Comment) -> PlacedComment:
        target = span.before if comment.side is Side.OLD else span.after
        changed = changed_between(comment.commit, target)
        change = changed.get(comment.path) if changed else None
        if changed is None or (change and (change.status == "deleted" or change.binary)):
            return _lost(comment)
        path = change.path if change else comment.path
        hunks = patch(f"{comment.commit}:{comment.path}", f"{target}:{path}") if change else ""
        first, last, is_changed = patches.follow(comment.first, comment.last, hunks)
        return PlacedComment(comment=comment, now=Lines(path, first, last), changed=is_changed)

    return tuple(map(placed, comments))
