"""One list, as many tools and habits write it: two tasks are open, and the rest are finished."""

import json

import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_YAML_CHARS
from owl_desktop.core.outline import read_outline
from owl_desktop.core.task_formats.tasks import key_of
from owl_desktop.core.task_list import read_task_list

YAML = """tasks:
  - title: Fix login
    description: |
      It fails on Mondays.
    notes: 1.10
    done: no
  - title: Old
    completed: true
  - title: Add export
    status: todo
"""
TOML = """[[tasks]]
title = "Fix login"
due = 2026-03-01

[[tasks]]
title = "Old"
done = true

[[tasks]]
title = "Add export"
"""


def objects(title, state, open_, done):
    states = {"Fix login": open_, "Old": done, "Add export": open_}
    return [{title: each, state: states[each]} for each in states]


FILES = {
    "capitals.txt": "TODO\n- Fix login\n\nDONE\n- Old\n\nBack end\n- Add export\n",
    "bare.txt": "TODO\nFix login\n\nDone\nOld\n\nLATER\nAdd export\n",
    "ruled.txt": "- Fix login\n- Add export\n\n--- Completed ---\n- Old\n",
    "languages.md": "# À faire\n- Fix login\n- Add export\n# Terminé\n- Old\n# 已完成\n- Older\n",
    "refused.md": "## Next\n- Fix login\n- Add export\n## Won't do\n- Old\n",
    "folded.md": "- Fix login\n<details><summary>Done</summary>\n- Old\n</details>\n- Add export",
    "group.md": "- Fix login\n- Add export\n- Done\n  - Old\n",
    "status.md": "- Fix login\n  Status: open\n- Old\n  **Status:** Done\n- Add export\n",
    "callout.md": "> [!todo]\n> - [ ] Fix login\n> - [x] Old\n> - [ ] Add export\n",
    "escaped.md": "\\[ \\] Fix login\n\\[x\\] Old\n- \\[x\\] Older\n- [ ] Add export\n",
    "emoji.md": "- ⬜ Fix login\n- ✅ Old\n- 🔲 Add export\n",
    "round.txt": "( ) Fix login\n(x) Old\n[ ] Add export\n",
    "chat.txt": "- Fix login\n- ~Old~\n- Older -- fixed in 1.2\n- Add export\n",
    "word.txt": "\uf0b7\tFix login\no\tsee the cookie\n\uf0b7\tAdd export\n",
    "list.xit": "[ ] Fix login\n[~] Old\n[@] Add export\n",
    "list.adoc": "= Work\n\n* [ ] Fix login\n* [*] Old\n* [ ] Add export\n\n== Done\n* [ ] Older\n",
    "list.wiki": "= Soon =\n* Fix login\n* Add export\n* (/) Old\n= Done =\n* Older\n",
    "orders.md": "# Work\n## Fix login\nIt loops.\nSee why.\n## ~~Old~~\n## Add export\nCSV.",
    "fields.md": "## Fix login\n- Status: open\n## Old\n- Status: done\n## Add export\nStatus: new",
    "table.md": "|Task|Status|\n|-|-|\n|Fix login||\n|Old|done|\n|Add export||\n# Notes\n- Hurry",
    "unnamed.csv": ",Task\nFALSE,Fix login\nTRUE,Old\nFALSE,Add export\n,Total: 3\n",
    "ticked.csv": "```\n✓,Task\n,Fix login\nx,Old\n,Add export\n```\n",
    "column.csv": "Task\nFix login\n[x] Old\n✅ Older\nAdd export\n",
    "gh issue list": "3\tOPEN\tFix login\tbug\n2\tCLOSED\tOld\t\n1\tOPEN\tAdd export\tfeature\n",
    "keep.json": json.dumps(
        {"title": "Work", "listContent": objects("text", "isChecked", False, True)}
    ),
    "google.json": json.dumps(
        {
            "items": [
                {"kind": "tasks#tasks", "title": "Empty"},
                {
                    "kind": "tasks#tasks",
                    "title": "Work",
                    "items": objects("title", "status", "needsAction", "completed"),
                },
            ]
        }
    ),
    "board.json": '{"todo": ["Fix login"], "doing": ["Add export"], "done": ["Old"]}',
    "ids.json": json.dumps({"tasks": dict(enumerate(objects("title", "done", False, True)))}),
    "tasks.yaml": YAML,
    "piped YAML": YAML,
    "pasted YAML": f"```yaml\n{YAML}```\n",
    "board.yml": "todo:\n- Fix login\n- Add export\ndone:\n- Old\n",
    "tasks.toml": TOML,
    "piped TOML": TOML,
}


def read(text, name):
    return read_task_list(text.encode(), name)


@pytest.mark.parametrize("name", FILES)
def test_only_the_open_tasks_are_read(name):
    assert [task.title for task in read(FILES[name], name).tasks] == ["Fix login", "Add export"]


@pytest.mark.parametrize("name", ["emoji.md", "callout.md", "word.txt", "tasks.yaml", "tasks.toml"])
def test_a_task_is_known_by_the_key_that_it_had_as_a_plain_line(name):
    plain = {key_of(item.words) for item in read_outline(FILES[name], name)[0]}
    assert all(
        task.former_keys and plain >= set(task.former_keys)
        for task in read(FILES[name], name).tasks
    )


def test_values_in_yaml_stay_as_they_were_written():
    prompt = read(YAML, "tasks.yaml").tasks[0].prompt
    assert prompt == "Fix login\n\nIt fails on Mondays.\n\nNotes:\n1.10"


def test_what_is_below_an_item_is_not_respelled():
    assert read("- Fix it\n  ✗ it loops\n", "a.md").tasks[0].prompt == "Fix it\n✗ it loops"


def test_a_wrapped_paragraph_is_one_task():
    text = "Fix the login, which fails on Mondays when the cookie has\nexpired.\n\nAdd export\n"
    assert [task.prompt for task in read(text, "a.txt").tasks] == text.strip().split("\n\n")


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("- Add export (done by Friday)\n", 1),
        ("---\nlinks:\n  - name: a\n    url: b\n---\n- [ ] Fix login\n", 1),
        ("Fix login\nArchive items\nAdd export\n", 3),
        ("# Back end\nFix login\nAdd export\n# Front end\nAdd a button\n", 3),
        ("## Phase 1\nStatus: open\n- One\n- Two\n## Phase 2\nStatus: open\n- Three\n", 3),
    ],
)
def test_what_only_looks_like_these_loses_no_task(text, count):
    assert len(read(text, "a.md").tasks) == count


def test_an_open_step_of_a_ticked_task_is_named():
    [remark] = read("- [x] Old\n  - [ ] Left over\n", "a.md").left_out
    assert "though a step of it is not" in remark


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.html", "<ul>\n<li>Fix login</li>\n</ul>\n", "is HTML"),
        ("a.opml", '<?xml version="1.0"?>\n<opml/>\n', "is XML"),
        ("a.rtf", "{\\rtf1\\ansi Fix login}", "is RTF"),
        ("a.ics", "BEGIN:VCALENDAR\nEND:VCALENDAR\n", "is iCalendar"),
        ("a.xlsx", "PK\x03\x04\x00", "Save or export it"),
        ("a.csv", "Fix login,bug,May\nOld,bug,May\nAdd export,feature,May\n", "no header"),
        ("a.yaml", "- title: a: b\n", "line 1: this is not valid YAML"),
        ("a.yaml", "a: &a [x]\nb: [*a, *a]\n", "line 2: Owl does not follow"),
        pytest.param("a.yaml", "[" * 1000, "nested too deeply", id="deep"),
        pytest.param("a.yaml", "a" * (MAX_YAML_CHARS + 1), "limit", id="long"),
        ("a.toml", "title = \n", "not valid TOML"),
    ],
)
def test_a_file_that_would_be_misread_is_refused_with_the_cause(name, text, cause):
    with pytest.raises(OwlError, match=cause):
        read(text, name)
