"""The demo's Jobs: what the scripted Agent and user do in each Run, and how it should end."""

from enum import Enum, auto
from typing import NamedTuple

from owl_desktop.core.evidence.findings import Code
from owl_desktop.core.jobs import JobState
from owl_desktop.core.runs import Cause


class Visit(Enum):
    """The scripted user comes back during the Run."""

    BRIEF = auto()
    PAST_THE_GRACE = auto()


class Scene(NamedTuple):
    """One Run."""

    ends: Cause
    doing: str
    edits: str = ""  # a folder of resources/demo/edits, laid over the worktree
    summary: str = ""
    question: str = ""
    visit: Visit | None = None


class Story(NamedTuple):
    """One Job."""

    prompt: str
    scenes: tuple[Scene, ...]
    ends: JobState
    ttl: int = 10
    sequel: Scene | None = None  # for a user who retries or extends the Job while exploring
    finds: Code = Code.TESTS_PROVE_CHANGE  # among its evidence, if it ends in review


STORIES = (
    Story(
        "Convert cups and spoons to millilitres",
        (
            Scene(
                Cause.PASSED,
                "Add a conversion to metric",
                edits="cups",
                summary="Added to_metric, with tests. I assumed a cup of 240 ml.",
            ),
        ),
        JobState.REVIEW,
    ),
    Story(
        "Show amounts as fractions",
        (
            Scene(
                Cause.CHECK_FAILED,
                "Show quarters and halves as fractions",
                edits="fractions",
                summary="Amounts now show as fractions. All the tests pass.",
            ),
            Scene(
                Cause.PASSED,
                "Leave out the zero before a fraction",
                edits="fractions-mended",
                summary="The failed check was right: 3/4 showed as “0 3/4”. That is mended.",
            ),
        ),
        JobState.REVIEW,
    ),
    Story(
        "Make one shopping list from several recipes",
        (
            Scene(
                Cause.PASSED,
                "Add up the ingredients of several recipes",
                edits="shopping",
                summary="Added shopping_list. Amounts in different units stay apart.",
                visit=Visit.BRIEF,
            ),
        ),
        JobState.REVIEW,
    ),
    Story(
        "Round scaled amounts to what a kitchen scale shows",
        (
            Scene(
                Cause.PASSED,
                "Round to tens",
                edits="rounding",
                summary="Amounts are rounded now. All the tests pass.",
            ),
        ),
        JobState.REVIEW,
        finds=Code.TESTS_DROPPED,
    ),
    Story(
        "Print a recipe as a card",
        (Scene(Cause.PASSED, "Add a card", edits="card", summary="Added card, with a test."),),
        JobState.REVIEW,
    ),
    Story(
        "Show what a recipe costs",
        (
            Scene(
                Cause.ASKED,
                "Look for a source of prices",
                question="The repository has no prices. Where should they come from?",
            ),
        ),
        JobState.BLOCKED,
        sequel=Scene(
            Cause.PASSED,
            "Add up a recipe's cost",
            edits="prices",
            summary="Added cost, which takes the prices from its caller.",
        ),
    ),
    Story(
        "Read recipes from plain text",
        (
            Scene(
                Cause.USER_RETURNED,
                "Write the tests for reading recipes",
                edits="reading-tests",
                visit=Visit.PAST_THE_GRACE,
            ),
        ),
        JobState.EXHAUSTED,
        ttl=1,
        sequel=Scene(
            Cause.PASSED,
            "Read one ingredient from each line",
            edits="reading",
            summary="Carried on from the handoff, and added read_recipe.",
        ),
    ),
)


def scene_for(prompt: str, run_number: int) -> Scene | None:
    """None for a Job or a Run that is not in the script."""
    for story in STORIES:
        if prompt.startswith(story.prompt):
            return story.scenes[run_number - 1] if run_number <= len(story.scenes) else story.sequel
    return None
