"""What Owl 0.1 imported is not added again. The keys here are those that it gave."""

import pytest

from owl_desktop.control.jobs import ImportJobs
from owl_desktop.core.task_list import read_task_list

FILES = {
    "list.md": ("- [/] Fix login\n  - [x] Find it\n", ["list:1c600fc600f283e0"]),
    "plan.md": (
        "## Task 1: Export\n- [ ] Step 1: Write it\n- [ ] Step 2: Commit\n",
        ["list:95542f48775e5af2", "list:4055cd7044cb238b"],
    ),
    "work.org": ("* TODO Fix login\nIt loops.\n", ["list:19511043036978db"]),
    "jira.csv": (
        "Summary,Status\nFix login,To Do\n",
        ["list:abb22b9d8bfd28b1", "list:df38a04259ae0bf8"],
    ),
    "prd.json": (
        '[{"id": "S1", "title": "Fix login", "description": "It loops."}]',
        ["list:46bf6d4dc06aede9"],
    ),
    "issues.json": (
        '[{"number": 7, "title": "Fix login", "state": "OPEN"}]',
        ["list:a583ad570d41ca9f"],
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_the_first_release_imported_adds_nothing_twice(night, two_accounts, name):
    text, keys = FILES[name]
    for key in keys:
        night.add("api", key=key)
    tasks = read_task_list(text.encode(), name).tasks

    assert [job.new for job in night.send(ImportJobs(tasks=tasks, project="api")).jobs] == [False]
    assert [job.new for job in night.send(ImportJobs(tasks=tasks, project="web")).jobs] == [True]


def test_a_step_that_another_plan_had_too_does_not_make_a_task_known(night, two_accounts):
    text, keys = FILES["plan.md"]
    night.add("api", key=keys[-1])
    tasks = read_task_list(text.encode(), "plan.md").tasks

    assert night.send(ImportJobs(tasks=tasks, project="api")).jobs[0].new
