import pytest

from owl_desktop.core.work import FileChange, FileDiff
from owl_desktop.gui.diff.highlighting import Syntax, highlight, lines_wanted
from owl_desktop.gui.diff.lines import LineKind, parse_file, with_more
from owl_desktop.gui.diff.model import DiffModel
from owl_desktop.gui.diff.words import changed_words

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
    assert [(line.kind, line.old, line.new) for line in parsed().lines] == [
        (LineKind.GAP, 1, 1),
        (LineKind.CONTEXT, 10, 20),
        (LineKind.REMOVED, 11, None),
        (LineKind.ADDED, None, 21),
        (LineKind.CONTEXT, 12, 22),
        (LineKind.NOTE, None, None),
    ]


def test_gaps_open_step_by_step_until_the_whole_file_shows():
    source = [f"line {n}" for n in range(1, 301)]
    file = parsed(
        "@@ -99,0 +100 @@\n+line 100\n@@ -199,4 +200,3 @@\n-gone\n line 200\n line 201\n line 202\n"
    )
    steps = 0
    while gaps := [n for n, line in enumerate(file.lines) if line.kind is LineKind.GAP]:
        file, steps = with_more(file, gaps[0], source), steps + 1
    assert steps == 4 + 3 + 4
    assert [(line.new, line.text) for line in file.lines if line.new] == [*enumerate(source, 1)]
    assert [line.old for line in file.lines if line.old] == [*range(1, 301)]


@pytest.mark.parametrize(
    ("old", "new", "marked"),
    [
        ("total = net * rate", "total = gross * rate", (["net"], ["gross"])),
        ("f(a)", "f(a, b)", ([], [", b"])),
        ("return 1", "import os", ([], [])),
        ("return 1", "", ([], [])),
    ],
)
def test_the_words_that_changed_are_marked_if_the_lines_are_alike(old, new, marked):
    sides = zip((old, new), changed_words(old, new), strict=True)
    assert tuple([text[a : a + n] for a, n in found] for text, found in sides) == marked


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"binary": True}, "binary file"),
        ({"status": "renamed", "old_path": "old.py"}, "Renamed"),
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
    model.files = [parsed("+" + "x" * 50_000)]
    model.arrange()
    assert shown(model)[1].endswith("x … 49,000 more characters")
    assert model.text_of(1, 1) == "x" * 50_000


def test_files_fold_and_lie_side_by_side(qtmodeltester):
    model = DiffModel()
    qtmodeltester.check(model)
    model.files = [parsed(), parsed(path="b.py", old_path="a.py")]
    model.folded, model.is_side_by_side = {"tax.py"}, True
    model.arrange()
    assert shown(model)[:5] == [
        "tax.py, modified, +0 −0",
        "a.py → b.py, modified, +0 −0",
        "Show 19 more lines",
        " def tax(lines):",
        '-    return 1 | +    return "two"  # half-even',
    ]
    assert model.text_of(3, 4, old=True) == "def tax(lines):\n    return 1"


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


def test_a_hunk_that_starts_in_a_docstring_is_coloured_as_in_the_whole_file():
    patch = '@@ -3,3 +3,3 @@\n more words\n """\n-import a\n+import b\n'
    lines = parse_file(FileDiff(FileChange(path="a.py", status="modified"), patch)).lines
    spans = highlight("a.py", lines, ['"""Words,', "and", "more words"][: lines_wanted(lines)])
    kinds = [each[0].syntax for each in spans if each]
    assert kinds == [Syntax.STRING, Syntax.STRING, Syntax.KEYWORD, Syntax.KEYWORD]


def test_an_unknown_language_is_left_plain():
    assert not any(highlight("notes.unheard-of", parsed().lines))
