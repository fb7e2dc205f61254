import json
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from owl_desktop.core.errors import OwlError
from owl_desktop.core.limits import MAX_IMPORT_BYTES
from owl_desktop.core.task_list import read_task_list

TASKS = ["Fix the café login", "Flaky upload test", "Add a CSV export"]
ISSUE = {"number": 7, "title": "Café", "body": "a\r\nb", "url": "https://example.invalid/7"}
BULLETS = ["- ", "* ", "+ ", "{n}. ", "{n}) ", "• ", "- [ ] ", "-\t", " - ", "", "–\xa0"]
TITLES = ["", "# Tonight\n", "Tonight\n=======\n", "TODO\n", "For the weekend:\n\n"]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]

sentences = st.builds(
    lambda verb, words: " ".join([verb, *words]),
    st.sampled_from(["Fix", "Add", "Tidy", "Prüfe"]),
    st.lists(st.text("abcéñ語", min_size=1, max_size=6), min_size=1, max_size=5),
)
outlines = st.lists(
    st.tuples(sentences, st.lists(sentences, max_size=2)),
    min_size=1,
    max_size=6,
    unique_by=lambda task: task[0],
)


def read(text, name="todo.md"):
    return read_task_list(text.encode() if isinstance(text, str) else text, name)


def prompts(text):
    return [task.prompt for task in read(text).tasks]


def essentials(text):
    return [(task.title, task.prompt, task.key) for task in read(text).tasks]


@given(
    outline=outlines,
    bullet=st.sampled_from(BULLETS),
    title=st.sampled_from(TITLES),
    indent=st.sampled_from(["   ", "    ", "\t"]),
    gap=st.sampled_from(["", "\n", " \n\n"]),
    newline=st.sampled_from(["\n", "\r\n", "\r", " \n"]),
    encoding=st.sampled_from(ENCODINGS[:3]),
    form=st.sampled_from(["NFC", "NFD"]),
)
def test_a_list_gives_the_same_tasks_however_it_is_saved(
    outline, bullet, title, indent, gap, newline, encoding, form
):
    def written(bullet, indent, gap):
        return gap.join(
            f"{bullet.format(n=n)}{task}\n" + "".join(f"{indent}{line}\n" for line in below)
            for n, (task, below) in enumerate(outline, 9)
        )

    saved = unicodedata.normalize(form, title + written(bullet, indent, gap))
    clean = written("- ", "  ", "")

    assert prompts(clean) == ["\n".join([task, *below]) for task, below in outline]
    assert essentials(saved.replace("\n", newline).encode(encoding)) == essentials(clean)


@given(st.binary(max_size=200) | st.text('-*#[]x{}":,`~<!> \t\n\r1.a\\u', max_size=200))
def test_any_file_gives_distinct_tasks_or_a_message_that_names_it(data):
    try:
        tasks = read(data).tasks
    except OwlError as error:
        refusal = error.message
    else:
        refusal = None
        assert all(task.title and task.prompt for task in tasks)
        assert len({task.key for task in tasks}) == len(tasks)
    assert refusal is None or refusal.startswith("todo.md")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_unicode_encoding_is_read(encoding):
    assert prompts("\n".join(TASKS).encode(encoding)) == TASKS


@pytest.mark.parametrize(
    "text",
    [
        "Sprint 12\n\n{0}\n{1}\n{2}",
        "Backend:\n{0}\n{1}\n\nFrontend:\n{2}",
        "## Bugs\n- {0}\n- {1}\n\n---\n\n**Features**\n1. {2}\n",
        "---\ntags: owl\n---\n- {0}\n<!-- - Not yet\n-->\n- {1}\n- {2}\n-\n",
        "- [ ] {0}\n- [x] Done\n  - with its notes\n- ~~Given up~~\n- [ ] {1}\n* [X] Too\n☐ {2}",
        "Some thoughts from the meeting.\n\n- {0}\n- {1}\n- {2}\n\nThat is all for now.",
        " 9. {0}\n10. {1}\n11.{2}",
        "    - {0}\n    - {1}\n    - {2}",
        "\x1b[32m- {0}\x1b[0m\n- {1}\n- {2}",
    ],
)
def test_what_surrounds_the_tasks_is_not_a_task(text):
    assert prompts(text.format(*TASKS)) == TASKS


def test_nested_items_code_and_wrapped_lines_belong_to_their_task():
    text = "- Fix it\n  - first\n    - deeper\n\n  ```\n  # kept\n  - too\n  ```\n- Wrap\nped\n"

    assert prompts(text) == [
        "Fix it\n- first\n  - deeper\n\n```\n# kept\n- too\n```",
        "Wrap\nped",
    ]


@pytest.mark.parametrize(
    "task", ["#12 is flaky", "[docs](x.md) are stale", "3.12 support", "--force is ignored"]
)
def test_a_task_may_begin_like_markup(task):
    assert prompts(f"{task}\nFix it") == prompts(f"- {task}\n- Fix it") == [task, "Fix it"]


def test_a_bullet_alone_takes_its_title_from_the_line_below():
    assert read("-\n  Fix it\n").tasks[0].title == "Fix it"


def test_a_list_that_is_all_ticked_has_no_tasks_and_no_fault():
    assert prompts("- [x] Done\n") == []


def test_ticking_a_step_does_not_make_its_task_a_new_one():
    before, after = (read(f"- Fix it\n  - [{box}] step\n").tasks[0].key for box in " x")

    assert before == after


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([ISSUE]),
        json.dumps([ISSUE], indent=2).encode("utf-16"),
        json.dumps(ISSUE),
        f"[]\n{json.dumps([ISSUE])}\n{json.dumps([ISSUE])}",
        f"// exported today\n```json\n{json.dumps([ISSUE])}\n```\n",
        json.dumps([{**ISSUE, "number": "7", "labels": []}]),
    ],
)
def test_issues_are_read_as_gh_and_its_users_write_them(text):
    prompt = "Café\n\na\nb\n\nIssue #7: https://example.invalid/7"

    assert essentials(text) == [("Café", prompt, "https://example.invalid/7")]


def test_an_issue_without_an_address_is_known_by_its_number():
    before, after = (read(json.dumps({"number": 7, "title": title})).tasks for title in "ab")

    assert before[0].key == after[0].key


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "todo.md has no tasks"),
        (b"# Only a title\n", "todo.md has no tasks"),
        ("- one\n- café\n".encode("cp1252"), "todo.md, line 2: this is not UTF-8"),
        (b"- one\0", "todo.md is not a text file"),
        (b"- one\n```\n- two\n", "todo.md, line 2: what opens here is never closed"),
        (b'[{"title": "a"},\n {"title": }]', "todo.md, line 2, column 12: this is not valid JSON"),
        (b'[{"title": "a"}, {"number": 2}]', "todo.md, issue 2 in the file: it has no “title”"),
        (b'[{"title": "a", "body": 5}]', "its “body” is not text"),
        (b'{"a":' * 100_000, "todo.md is not the output of: gh issue list"),
        (b"- a\n" * 100_001, "todo.md, line 100001: a list may have at most 100,000 items"),
        (b"a" * (MAX_IMPORT_BYTES + 1), "over the limit of 10 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_message_that_names_the_place(data, message):
    with pytest.raises(OwlError, match=message):
        read(data)
