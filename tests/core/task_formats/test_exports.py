"""What trackers and spreadsheets export, as tables and as JSON."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from owl_desktop.core.errors import OwlError
from owl_desktop.core.task_list import read_task_list

STEPS = 'Steps:\n- open "Café"; wait\n\n- log in, twice'
CRITERIA = "Custom field (Acceptance Criteria)"
ROWS = [
    ["Summary", "Issue key", "Status", "Assignee", "Description", CRITERIA],
    ["Fix login", "API-12", "To Do", "Ann", STEPS, "It returns"],
    ["Old", "API-9", "Done", "", "", ""],
    ["Add export", "API-14", "In Progress", "", "", ""],
]
PROMPTS = [
    f"Fix login\n\n{STEPS}\n\nAcceptance criteria:\nIt returns\n\nId: API-12",
    "Add export\n\nId: API-14",
]


def read(data, name="tasks.csv"):
    text = data if isinstance(data, str | bytes) else json.dumps(data)
    return read_task_list(text.encode() if isinstance(text, str) else text, name).tasks


def titles(data, name="tasks.csv"):
    return [task.title for task in read(data, name)]


def table(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


@given(
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    case=st.sampled_from([str, str.upper, str.lower]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    above=st.sampled_from([[], [["Tasks"]], [["Tasks", *[""] * 5], []], [["Name", "Sprint 4"]]]),
    gap=st.sampled_from([[], [[]], [[""] * 6]]),
    order=st.permutations(range(6)),
    name=st.sampled_from(["jira.csv", "standard input"]),
)
def test_a_table_gives_the_same_tasks_however_it_is_saved(
    separator, quoting, case, encoding, above, gap, order, name
):
    header, first, *rest = ([row[n] for n in order] for row in ROWS)
    rows = [*above, [*map(case, header)], first, *gap, *rest, *gap]

    tasks = read(table(rows, delimiter=separator, quoting=quoting).encode(encoding), name)

    assert [task.prompt for task in tasks] == PROMPTS
    assert [task.key for task in tasks] == [task.key for task in read(table(ROWS))]


@pytest.mark.parametrize(
    "text",
    [
        "ID,Title,Status,Canceled\nENG-1,New,Backlog,\nENG-2,Old,Duplicate,2026-03-01",
        "Summary,Status,Status Category\nNew,Accepted,To Do\nOld,Signed off,Done",
        "Summary,Status,Resolved\nNew,With legal,\nOld,Signed off,01/Mar/26",
        "Summary,Status,Resolved\nNew,Reopened,01/Mar/26\nOld,Won't Do,",
        "Title\tURL\tStatus\nNew\thttps://example.invalid/1\tTodo\nOld\t\t✅ Done",
        "number,title,state\n1,New,OPEN\n2,Old,CLOSED",
        "Task ID,Completed At,Name,Section/Column\n1,,New,A\n2,2026-03-01,Old,\n3,,Older,Done",
        "Card Name,List Name,Archived\nNew,Ideas,false\nOld,Ideas,true\nOlder,Done 🎉,false",
        "Task,Done?\nNew,\nOld,x\nOlder,TRUE\nOldest,✓",
        "Task,% Complete\nNew,50%\nOld,100%",
        "sep=;\nAufgabe;Status\nNew;Offen\nOld;Erledigt",
        "```\nTask,Points\nNew,3\nTotal,3\n```",
        "Task\nNew",
        "New",
        "# Plan\n\n| # | Task | Status |\n|---|:--|---|\n| 1 | New | ⬜ |\n| 2 | Old | ✅ |",
    ],
)
def test_each_tracker_marks_finished_rows_its_own_way(text):
    assert titles(text) == ["New"]


def test_todoist_subtasks_and_comments_belong_to_their_task():
    text = (
        "TYPE,CONTENT,DESCRIPTION,INDENT\nmeta,view_style=list,,\nsection,Web,,\n"
        "task,Fix login,It loops,1\ntask,Test it,,2\nnote,See the log,,\n"
        "section,Done,,\ntask,Old,,1"
    )

    assert [task.prompt for task in read(text)] == [
        "Fix login\n\nIt loops\n\nNotes:\nSee the log\n\nSubtasks:\n- Test it"
    ]


def test_a_description_may_be_long():
    assert len(read(f"Title,Description\nFix it,{'a' * 200_000}")[0].prompt) > 200_000


def test_a_trackers_id_outlasts_a_new_title_and_a_row_number_does_not():
    def key(name, title):
        return read(f"ID,Title\n{name},{title}")[0].key

    assert key("ENG-1", "Fix it") == key("ENG-1", "Fix it well")
    assert key("1", "Fix it") != key("1", "Add export")
    assert key("US-1", "Fix it") != key("US-1", "Add export")


def test_two_tasks_may_share_a_title():
    assert len(read("Title,Description\nAdd tests,For login\nAdd tests,For export")) == 2


def test_lines_with_commas_are_no_table():
    assert titles("Fix the title, summary and status\nAdd export", "todo.txt")[1] == "Add export"


NEW, OLD = {"title": "New"}, {"title": "Old", "status": "done"}


@pytest.mark.parametrize(
    "value",
    [
        [
            NEW | {"state": "OPEN", "closedAt": "0001-01-01T00:00:00Z"},
            {"title": "Old", "state": "CLOSED"},
        ],
        [{"description": "New", "passes": False}, {"description": "Old", "passes": True}],
        {"title": "The product", "userStories": [NEW, OLD]},
        {"master": {"tasks": [NEW, OLD], "metadata": {}}, "spike": {"tasks": [OLD]}},
        {
            "epics": [
                {"name": "Web", "tasks": [NEW, OLD]},
                {"name": "Done", "tasks": [{"name": "A"}]},
            ]
        },
        {"todo": [NEW], "done": [{"title": "Old"}]},
        {"data": [{"name": "New", "completed": False}, {"name": "Old", "completed": True}]},
        {
            "items": [
                {"content": NEW, "status": "Todo"},
                {"content": {"title": "Old"}, "status": "Done"},
            ]
        },
        {
            "data": {
                "issues": {
                    "nodes": [NEW, {"title": "Old", "state": {"name": "Out", "type": "completed"}}]
                }
            }
        },
        {
            "issues": [
                {"key": "A-1", "fields": {"summary": "New"}},
                {
                    "key": "A-2",
                    "fields": {
                        "summary": "Old",
                        "status": {"name": "Out", "statusCategory": {"key": "done"}},
                    },
                },
            ]
        },
        {
            "name": "Board",
            "url": "u",
            "lists": [{"id": "a", "name": "Mine"}, {"id": "b", "name": "Done"}],
            "cards": [
                {"name": "New", "idList": "a"},
                {"name": "Old", "idList": "b"},
                {"name": "Older", "closed": True},
            ],
        },
        ["New"],
    ],
)
def test_each_kind_of_json_marks_finished_tasks_its_own_way(value):
    assert titles(value, "tasks.json") == ["New"]


def test_a_story_is_whole():
    story = {
        "id": 3,
        "title": "Add search",
        "description": "By name.",
        "acceptanceCriteria": ["Ignores case", "Is quick"],
        "testStrategy": "Type a name",
        "priority": "high",
        "subtasks": [{"id": 1, "title": "Index", "details": "On name"}, OLD],
    }

    assert read({"tasks": [story]}, "prd.json")[0].prompt == (
        "Add search\n\nBy name.\n\nAcceptance criteria:\n- Ignores case\n- Is quick\n\n"
        "Subtasks:\n- Index\n  Details:\n  On name\n\nTest strategy:\nType a name\n\nId: 3"
    )


def test_jiras_rich_text_becomes_plain():
    def node(kind, *content):
        return {"type": kind, "content": content}

    first, second = (node("paragraph", {"text": text}) for text in ("It loops.", "Log in"))
    document = node("doc", first, node("bulletList", node("listItem", second)))
    issues = {"issues": [{"fields": {"summary": "Fix it", "description": document}}]}

    assert read(issues, "jira.json")[0].prompt == "Fix it\n\nIt loops.\n- Log in"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("Title,Status\nNew,Open\nOther,Amber", "line 3: .* whether the status “Amber”"),
        ("a,b\nFix it,now", "no header says which holds the task"),
        ("Title,Title\na,b", "line 1: two columns are named “Title”"),
        ("Title,Status\nFix a, b,Done", "line 2: this row has 3 cells and the header has 2"),
        ('Title,Notes\nNew,"open\nOld,', "line 2: a quote in this row is not closed"),
        ("Title,Status\nПочинить,Open".encode("cp1251"), "line 2: this is not UTF-8"),
        ({"master": {"tasks": [NEW]}, "spike": {"tasks": [NEW]}}, r"several lists .*master, spike"),
        ({"name": "web", "description": "A package"}, "has no list of tasks"),
    ],
)
def test_an_ambiguous_file_says_why(data, message):
    with pytest.raises(OwlError, match=message):
        read(data)


_NAMES = st.sampled_from(["title", "tasks", "cards", "lists", "status", "epics", "stories", "type"])
_VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.sampled_from(["", "doc", "done", "Fix it"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_NAMES, inner, max_size=3),
)
_CELLS = st.sampled_from(["Title", "Status", "Type", "Indent", "task", '"', "", "#", "Done", "|"])


@given(_VALUES.map(json.dumps) | st.lists(st.lists(_CELLS).map(",".join)).map("\n".join))
def test_any_export_gives_tasks_with_titles_or_a_message(text):
    try:
        said = [task.title for task in read(text)]
    except OwlError as error:
        said = [error.message]
    assert all(said)
