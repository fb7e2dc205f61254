import pytest

from owl_desktop.core.work import FileChange, FileDiff
from owl_desktop.gui.review.diff_lines import LineKind, parse_file
from owl_desktop.gui.review.diff_model import DiffModel
from owl_desktop.gui.review.highlighting import Syntax, highlight

PATCH = """\
@@ -10,3 +20,3 @@ class Invoice:
 def tax(lines):
-    return 1
+    return "two"  # half-even
 pass
\\ No newline at end of file
"""


def parsed(patch=PATCH, path="tax.py", status="modified", **change):
    return parse_file(FileDiff(FileChange(path=path, status=status, **change), patch))


def shown(model):
    return [model.index(row).data() for row in range(model.rowCount())]


def test_lines_carry_their_numbers_in_the_file():
    assert [(line.kind, line.number) for line in parsed().lines] == [
        (LineKind.HUNK, None),
        (LineKind.CONTEXT, 20),
        (LineKind.REMOVED, 11),
        (LineKind.ADDED, 21),
        (LineKind.CONTEXT, 22),
        (LineKind.NOTE, None),
    ]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"binary": True}, "binary file"),
        ({"status": "renamed", "old_path": "old.py"}, "same content"),
        ({"status": "added"}, "empty file"),
        ({}, "permissions"),
    ],
)
def test_a_file_without_hunks_says_why(change, words):
    (line,) = parsed("", **change).lines
    assert words in line.text


def test_characters_that_hide_or_reorder_code_are_made_visible():
    (line,) = parsed("+a\u202eb\x1b[2Jc\x0cd\r\n").lines
    assert line.shown == "a‹U+202E›b‹U+001B›[2Jc‹U+000C›d"


def test_a_very_long_line_is_cut_on_screen_and_whole_on_the_clipboard():
    model = DiffModel()
    model.show_files([parsed("+" + "x" * 50_000)])
    assert shown(model)[1].endswith("x … 49,000 more characters")
    assert model.text_of(1, 1) == "x" * 50_000


def test_files_fold_and_unfold(qtmodeltester):
    model = DiffModel()
    qtmodeltester.check(model)
    model.show_files([parsed(), parsed(path="uv.lock"), parsed(path="b.py", old_path="a.py")])
    assert [model.row(model.heading_of(n)).is_open for n in range(3)] == [True, False, True]
    model.set_open(0, False)
    model.set_open(1, True)
    assert shown(model)[:3] == [
        "tax.py, modified, +0 −0",
        "uv.lock, modified, +0 −0",
        "@@ -10,3 +20,3 @@ class Invoice:",
    ]
    assert shown(model)[model.heading_of(2)].startswith("a.py → b.py")


def test_both_sides_of_a_change_are_highlighted():
    lines = parsed().lines
    found = {
        (line.shown[span.start : span.start + span.length], span.syntax)
        for line, spans in zip(lines, highlight("billing/tax.py", lines), strict=True)
        for span in spans
    }
    assert found >= {
        ("def", Syntax.KEYWORD),
        ("tax", Syntax.NAME),
        ("1", Syntax.NUMBER),
        ("two", Syntax.STRING),
        ("# half-even", Syntax.COMMENT),
    }


def test_an_unknown_language_is_left_plain():
    assert not any(highlight("notes.unheard-of", parsed().lines))
