"""`--ask`: which Jobs an Agent reads before the night, and what becomes of its questions."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from owl_desktop.core import remedies
from owl_desktop.core.evening.records import Level, Night, Point, Topic
from owl_desktop.core.inspections.forms import Answer, Form
from owl_desktop.core.inspections.records import AskFirst, Inspection
from owl_desktop.core.jobs import Job, JobState
from owl_desktop.core.limits import MAX_JOBS_ASKED, MAX_QUESTION_CHARS, MAX_QUESTIONS
from owl_desktop.core.plan import Plan, why_not_now
from owl_desktop.core.remedy import Remedy
from owl_desktop.core.runs import Cause, Ending, Launch
from owl_desktop.core.text import as_sentence, counted, first_line, printable
from owl_desktop.core.world import World

FORM = Form("question", {"text": {"type": "string"}})
SUBJECT = "Questions"

_MENTION = re.compile(r"(?<!\w)@(?=\S)|\$(?=\w)")
_WORD_JOINER = "\u2060"


def goal_for(prompt: str) -> AskFirst:
    return AskFirst(hashlib.sha256(prompt.encode(errors="replace")).hexdigest()[:16])


def tonights_jobs(world: World, night: Night) -> list[Job]:
    """The pending ones, without those that the night is too short to reach."""
    morning = night.morning
    unreached = {
        then.id
        for then in night.jobs
        if then.state is JobState.PENDING
        and not morning.gates.shared_reasons(then)
        and morning.slots.binding_cap(then)
    }
    return [job for job in world.queue if job.state is JobState.PENDING and job.id not in unreached]


def jobs_to_ask(plan: Plan, jobs: Iterable[Job]) -> list[Job]:
    being_read = {each.job_id for each in plan.world.inspections}
    unread = (job for job in jobs if job.questions is None and job.id not in being_read)
    askable = [job for job in unread if not why_not_now(plan, _inspection_for(job, plan.now))]
    return askable[: max(MAX_JOBS_ASKED - len(being_read - {None}), 0)]


def _inspection_for(job: Job, now: float) -> Inspection:
    return Inspection(
        id=0,
        goal=AskFirst(""),
        job_id=job.id,
        project_id=job.project_id,
        account_id=job.account_id,
        model=job.model,
        launch=Launch.USER,
        started_at=now,
        waiting=True,
    )


def with_questions(ending: Ending, answer: Answer | None) -> Ending:
    """Keeps the first few questions that have a text. An answer with none such is no answer."""
    items = answer.items if answer else ()
    texts = (item.get("text") for item in items if isinstance(item, dict))
    lines = (" ".join(printable(text).split()) for text in texts if isinstance(text, str))
    questions = [*dict.fromkeys(first_line(line, MAX_QUESTION_CHARS) for line in lines if line)]
    if kept := tuple(questions[:MAX_QUESTIONS]):
        return Ending(Cause.PASSED, f"It has {counted(len(kept), 'question')}.", questions=kept)
    if ending.cause is not Cause.PASSED:
        return ending
    if items:
        return Ending(Cause.AGENT_ERROR, "None of its questions had a text.")
    return Ending(Cause.PASSED, "It has no questions.")


def after_asking(job: Job, goal: AskFirst, prompt: str, ending: Ending) -> Job:
    """Questions about a prompt that has changed since are dropped."""
    is_answer = ending.cause is Cause.PASSED and goal == goal_for(prompt)
    return replace(job, questions=ending.questions) if is_answer else job


def without_question(job: Job, question: str) -> Job:
    if job.questions is None:
        return job
    return replace(job, questions=tuple(each for each in job.questions if each != question))


def note_for(question: str, answer: str) -> str:
    """A note may bring in a file or a skill by naming it, which an Agent's words must not."""
    quoted = _MENTION.sub(lambda mark: mark[0] + _WORD_JOINER, question)
    return f"Question: {quoted}\nAnswer: {answer}"


def open_questions(world: World) -> Iterator[tuple[Job, str]]:
    for job in world.queue:
        if job.questions and job.state is JobState.PENDING:
            yield from ((job, question) for question in job.questions)


def asking_points(
    plan: Plan, jobs: Sequence[Job], ended: Iterable[Inspection], *, was_asked_for: bool
) -> list[Point]:
    """`ended` has the latest Inspections, newest first."""
    asks = [each for each in ended if isinstance(each.goal, AskFirst)]
    endings = {each.job_id: each.ending for each in reversed(asks)}
    being_read = {each.job_id for each in plan.world.inspections}
    groups: dict[tuple[Level, str, Remedy | None], list[int]] = defaultdict(list)
    for job in jobs:
        if job.id in being_read:
            groups[Level.CHECKING, "An Agent is reading each of these…", None].append(job.id)
        elif job.questions:
            groups[Level.WARNING, "Questions await your answer.", remedies.ASK].append(job.id)
        elif job.questions is None and was_asked_for:
            groups[Level.WARNING, *_why_unread(plan, job, endings.get(job.id))].append(job.id)
    if was_asked_for and jobs and not groups:
        text = f"{counted(len(jobs), 'Job')} read, and no question is open."
        groups[Level.OK, text, None] = []
    return [
        Point(
            code=Topic.ASKING, subject=SUBJECT, level=level, text=text, remedy=remedy, jobs=(*ids,)
        )
        for (level, text, remedy), ids in groups.items()
    ]


def _why_unread(plan: Plan, job: Job, ending: Ending | None) -> tuple[str, Remedy | None]:
    if reason := why_not_now(plan, _inspection_for(job, plan.now)):
        return as_sentence(f"Not read. {reason.text}"), reason.remedy
    if ending and ending.cause is not Cause.PASSED:
        return as_sentence(f"Not read to the end. {first_line(ending.detail)}"), None
    return f"Not read yet. Ask again: Owl reads up to {MAX_JOBS_ASKED} Jobs each time.", None
