"""Lists, plans and Org files: what is a task, and what is finished or only a note."""

import pytest

from owl_desktop.core.task_list import read_task_list


def read(text, name="TODO.md"):
    return read_task_list(text.encode(), name)


def titles(text, name="TODO.md"):
    return [task.title for task in read(text, name).tasks]


@pytest.mark.parametrize(
    "line",
    [
        "[-] Old",
        "[~] Old",
        "[v] Old",
        "[DONE] Old",
        "DONE Old",
        "Done: Old",
        "**Done:** Old",
        "Old (done)",
        "Old (fixed in #12)",
        "Old - DONE",
        "Old ✅",
        "Old :white_check_mark:",
        "Old @done(2026-03-01) @home",
        "Old @cancelled",
        "[ ] Old ✅ 2026-03-01",
        "[ ] Old ❌ 2026-03-01",
        "~~Old~~ (no longer needed)",
        "**~~Old~~**",
        "<del>Old</del>",
        "Old\n  - [x] one step\n    - its note\n  - [X] another",
        "Old\n  - one step @done\n  - another @done",
    ],
)
def test_a_finished_task_is_left_out_however_it_is_marked(line):
    assert titles(f"- First\n- {line}\n- Last\n") == ["First", "Last"]


@pytest.mark.parametrize(
    "line",
    [
        "Show ✅ beside a check that passed",
        "Say when the upload is done",
        "Done button is misaligned",
        "Complete: the migration guide",
        "~~Redis~~ Postgres for the cache",
        "x axis has no label",
        "[done](docs/done.md) is out of date",
        "Mail help@done.example",
        "Half\n  - [x] one step\n  - [ ] another",
        "Half\n  - [x] one step\n  - another",
    ],
)
def test_an_open_task_may_speak_of_being_done(line):
    assert titles(f"- {line}\n") == [line.split("\n")[0]]


def test_a_mark_that_takes_judgement_is_named():
    assert read("- [x] Sure\n- Old (done)\n").left_out == (
        "TODO.md, line 2: “Old (done)” is marked as finished.",
    )


@pytest.mark.parametrize(
    "heading", ["## Done", "## ✅ Completed (3)", "Archive:", "**Done**", "## Phase 1 (complete)"]
)
def test_what_is_under_a_finished_heading_is_finished(heading):
    assert titles(f"# Work\n- First\n\n{heading}\n- Old\n\n## Next\n- Last\n") == ["First", "Last"]


def test_a_finished_heading_covers_its_subheadings_and_its_empty_boxes():
    assert titles("## Done\n### May\n- [ ] Old\n## Doing\n- [ ] New\n") == ["New"]


def test_a_longer_label_ends_a_finished_one():
    assert titles("Done:\n- Old\n\nWhat we still have to do:\n- New\n") == ["New"]


@pytest.mark.parametrize("heading", ["Definition of done", "Done when", "✅ Tasks"])
def test_a_heading_may_speak_of_being_done(heading):
    assert titles(f"## {heading}\n- New\n") == ["New"]


def test_bullets_apart_from_the_boxes_are_notes_and_those_beside_them_are_tasks():
    text = (
        "# Plan\n- P means parallel\n## Tasks\n- [ ] Boxed\n- Beside\n\nAlso:\n- Labelled\n\n"
        "**Notes:**\n- Commit often\n## Risks\n1. It may be slow\n"
    )

    assert titles(text) == ["Boxed", "Beside", "Labelled"]
    notes = [each for each in read(text).left_out if each.endswith("reads as a note.")]
    assert [each.split(":")[0] for each in notes] == [f"TODO.md, line {n}" for n in (2, 11, 13)]


def test_a_plan_with_every_box_ticked_gives_nothing():
    assert titles("## Format\n- a legend\n## Setup\n- [x] One\n## Order\n- Setup first\n") == []


def test_a_box_for_work_begun_is_open_and_not_part_of_the_prompt():
    assert titles("- [/] Begun\n- [!] Urgent\n") == ["Begun", "Urgent"]


def test_todo_txt():
    text = "(A) Fix login +web\nx 2026-03-02 2026-03-01 Old\nx Older\nAdd export @desk\n"

    assert titles(text, "todo.txt") == ["(A) Fix login +web", "Add export @desk"]


def test_taskpaper():
    text = "Web:\n\t- Fix login @today\n\t\tIt loops.\n\t- Old @done\nArchive:\n\t- Older\n"

    assert [task.prompt for task in read(text, "a.taskpaper").tasks] == [
        "Fix login @today\nIt loops."
    ]


ORG = """#+TITLE: Work
#+TODO: TODO REVIEW(r) | DONE SHELVED
* Web
** TODO [#A] Fix login :auth:
SCHEDULED: <2026-03-02 Mon>
:PROPERTIES:
:ID: 1
:END:
It loops.
*** DONE Reproduce it
** SHELVED Old
*** TODO Part of the old
** REVIEW Add export
* Notes
Ask about the limits.
* Small things
- [X] Older
- [-] Tidy the logs
* Archive
** TODO Forgotten
"""


@pytest.mark.parametrize("name", ["work.org", "standard input"])
def test_org_headlines_are_tasks_by_their_keyword(name):
    found = read(ORG, name)

    prompts = [task.prompt for task in found.tasks]
    assert prompts == ["Fix login\n\nIt loops.", "Add export", "Tidy the logs"]
    assert found.left_out[0] == f"{name}, line 14: “Notes” has no TODO."


def test_without_keywords_the_innermost_org_headlines_are_the_tasks():
    assert titles("* Web\n** Fix login\n** Add export\n* Tidy\n", "a.org") == [
        "Fix login",
        "Add export",
        "Tidy",
    ]


PLAN = """# Export
- Uses the standard library

### Task 1: Write the rows
- Modify: `rows.py`
- [x] **Step 1:** Test it

### Task 2: Add the button
- Modify: `page.py`
- [ ] **Step 1:** Document it

```markdown
### Task 9: Only an example
```

### Task 3: Announce it
**Status:** Done

## Afterwards
- [ ] Tag a release
"""


def test_a_plans_numbered_tasks_are_whole_with_their_steps():
    button, release = read(PLAN).tasks

    assert button.prompt.startswith("Task 2: Add the button\n\n- Modify: `page.py`\n- [ ] **Step")
    assert button.prompt.endswith("Only an example\n```")
    assert release.title == "Tag a release"


def test_boxes_that_are_no_steps_stay_tasks_under_a_numbered_heading():
    assert titles("## Task 1: Export\n- [ ] Write rows\n- [x] Old\n") == ["Write rows"]


def test_a_heading_may_have_the_box():
    assert titles("## [ ] Fix login\n- it loops\n## [x] Old\n- it was slow\n") == ["Fix login"]
