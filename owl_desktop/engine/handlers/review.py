"""Reading a Job's work: the diff and its files, comments, and marks."""

from functools import partial

from msgspec.structs import replace

from owl_desktop.control.jobs import GetDiff
from owl_desktop.control.review import (
    AddComment,
    DeleteComment,
    EditComment,
    FindTest,
    GetFileBytes,
    GetFileText,
    GetHandEdits,
    GetReading,
    ListComments,
    MarkRead,
)
from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import AWAITING_DECISION, JobState
from owl_desktop.core.limits import MAX_NAME_CHARS, MAX_TEST_ID_CHARS
from owl_desktop.core.opinions.rounds import without_comment
from owl_desktop.core.review import comments
from owl_desktop.core.review.records import (
    WORKTREE,
    Comment,
    FileText,
    Lines,
    PlacedComment,
    Reading,
    Review,
    View,
)
from owl_desktop.core.text import first_line
from owl_desktop.core.work import FileDiff
from owl_desktop.engine.context import Context
from owl_desktop.engine.handlers.registry import handler
from owl_desktop.engine.job_work import work_of
from owl_desktop.engine.transitions import change_job
from owl_desktop.runs.orders import FileOrder, Work
from owl_desktop.runs.workshop import FileContents

_LONGEST_PATH_CHARS = 4096


def _work(ctx: Context, job_id: int) -> Work:
    job = ctx.ledger.job(job_id)
    work = work_of(ctx, job)
    if work is None:
        raise OwlError(f"#{job.id} has not run yet, so it has no changes.")
    # The branch of an active Job has moved on since its last Run.
    return replace(work, changes=None) if job.state is JobState.ACTIVE else work


def _last_review(ctx: Context, job_id: int, *, required: bool) -> Review | None:
    reviews = [each for each in ctx.store.reviews_of(job_id) if each.head]
    if required and not reviews:
        raise OwlError(f"You have not sent #{job_id} back from a review, so all of it is new.")
    return reviews[-1] if reviews else None


@handler
async def get_diff(ctx: Context, command: GetDiff) -> tuple[FileDiff, ...]:
    work = _work(ctx, command.id)
    since = _last_review(ctx, command.id, required=True) if command.since_review else None
    view = View(since=since, ignore_space=command.ignore_space, uncommitted=command.uncommitted)
    if view == View():
        return await ctx.steps.elsewhere(partial(ctx.workshop.diff, work))
    return await ctx.steps.elsewhere(partial(ctx.workshop.diff, work, view))


@handler
async def get_reading(ctx: Context, command: GetReading) -> Reading:
    work, job = _work(ctx, command.id), ctx.ledger.job(command.id)
    review = _last_review(ctx, job.id, required=bool(command.since_review))
    is_second_look = command.since_review
    if is_second_look is None:
        has_run_since = review is not None and job.last_run_number > review.run_number
        is_second_look = has_run_since and job.state is not JobState.DONE
    view = View(
        since=review if is_second_look else None,
        ignore_space=command.ignore_space,
        uncommitted=job.state is JobState.ACTIVE,
    )
    read = partial(ctx.workshop.reading, work, view, ctx.store.comments_of(job.id))
    reading = await ctx.steps.elsewhere(read)
    edits = await get_hand_edits(ctx, GetHandEdits(job.id))
    marks = ctx.store.read_marks(job.id)
    files = (replace(f, read=marks.get(f.diff.change.path) == f.digest) for f in reading.files)
    return replace(
        reading,
        files=tuple(files),
        last_review=review,
        since_review=is_second_look,
        hand_edits=edits,
    )


@handler
async def get_hand_edits(ctx: Context, command: GetHandEdits) -> tuple[str, ...]:
    job = ctx.ledger.job(command.id)
    work = work_of(ctx, job)
    if work is None or job.state not in AWAITING_DECISION:
        return ()
    return tuple(await ctx.steps.elsewhere(partial(ctx.workshop.hand_edits, work)))


async def _read(ctx: Context, command: GetFileText | GetFileBytes | AddComment) -> FileContents:
    wanted = FileOrder(command.path[:_LONGEST_PATH_CHARS], command.side, command.commit)
    return await ctx.steps.elsewhere(
        partial(ctx.workshop.read_file, _work(ctx, command.id), wanted)
    )


@handler
async def get_file_text(ctx: Context, command: GetFileText) -> FileText:
    lines = await ctx.steps.elsewhere((await _read(ctx, command)).lines)
    first = max(command.first, 1)
    last = len(lines) if command.last is None else max(command.last, 0)
    return FileText(first=first, lines=tuple(lines[first - 1 : last]), total=len(lines))


@handler
async def get_file_bytes(ctx: Context, command: GetFileBytes) -> bytes:
    return (await _read(ctx, command)).data


@handler
async def find_test(ctx: Context, command: FindTest) -> Lines | None:
    test = first_line(command.test, 2 * MAX_TEST_ID_CHARS)
    find = partial(ctx.workshop.find_test, _work(ctx, command.id), test, command.side)
    return await ctx.steps.elsewhere(find)


@handler
async def add_comment(ctx: Context, command: AddComment) -> Comment:
    comments.require_room(ctx.ledger.job(command.id))
    text = comments.checked_text(command.text)
    if command.commit == WORKTREE:
        raise OwlError(
            f"#{command.id} is still changing its files. Comment once its Run has ended."
        )
    file = await _read(ctx, command)
    place = Lines(file.path, command.first, command.first if command.last is None else command.last)
    code = comments.code_at(place, await ctx.steps.elsewhere(file.lines))
    job = ctx.job_to_change(command.id)
    comments.require_room(job)
    change_job(ctx, replace(job, drafts=job.drafts + 1))
    return ctx.store.add(
        Comment(
            id=0,
            job_id=job.id,
            path=place.path,
            side=command.side,
            first=place.first,
            last=place.last,
            code=code,
            commit=file.commit,
            text=text,
        )
    )


def _draft(ctx: Context, command: EditComment | DeleteComment) -> Comment:
    job, comment = ctx.job_to_change(command.id), ctx.store.get(Comment, command.comment)
    if comment is None or comment.job_id != job.id:
        raise OwlError(f"#{job.id} has no comment {command.comment}.", field="comment")
    if not comment.is_draft:
        raise OwlError(f"Comment {comment.id} was sent, so it stays as it is.", field="comment")
    return comment


@handler
async def edit_comment(ctx: Context, command: EditComment) -> Comment:
    comment = replace(_draft(ctx, command), text=comments.checked_text(command.text))
    ctx.store.save(comment)
    ctx.review_edits += 1
    return comment


@handler
async def delete_comment(ctx: Context, command: DeleteComment) -> Comment:
    comment, job = _draft(ctx, command), ctx.ledger.job(command.id)
    ctx.store.delete(comment)
    change_job(ctx, without_comment(replace(job, drafts=job.drafts - 1), comment.id))
    return comment


@handler
async def list_comments(ctx: Context, command: ListComments) -> tuple[PlacedComment, ...]:
    found = ctx.store.comments_of(ctx.ledger.job(command.id).id)
    if not found:
        return ()
    try:
        place = partial(ctx.workshop.place_comments, _work(ctx, command.id), found)
        return await ctx.steps.elsewhere(place)
    except OwlError:  # the user's words outlast the commits
        return tuple(PlacedComment(comment=each, now=None, changed=True) for each in found)


@handler
async def mark_read(ctx: Context, command: MarkRead) -> None:
    job_id, digest = _work(ctx, command.id).job_id, command.digest
    if digest is None:
        reading = await get_reading(ctx, GetReading(id=job_id, since_review=False))
        digest = next((f.digest for f in reading.files if f.diff.change.path == command.path), None)
    if digest is None or len(digest) > MAX_NAME_CHARS or len(command.path) > _LONGEST_PATH_CHARS:
        raise OwlError(f"#{job_id} does not change “{first_line(command.path)}”.", field="path")
    ctx.store.mark_read(job_id, command.path, digest if command.read else None)
    ctx.review_edits += 1
