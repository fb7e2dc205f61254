import pytest

from owl_desktop.runs.evidence.layout import differs_in_layout_alone


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("t.py", "assert f('a',1)\n", 'assert f(\n    "a",\n    1,\n)  # why\n'),
        ("t.py", "def f():\n    pass\n", "def f():\n    'Does nothing.'\n    pass\n"),
        ("t.ts", "is(f(1), [2]);\n", "// why\nis(\n  f(1),\n  [2,],\n);\n"),
        ("t.go", "func T(){ f(1) }\n", "func T() {\n\tf(1) /* why */\n}\n"),
        ("t.rs", "#[test]\nfn t() { f(1); }\n", "#[test]\nfn t() {\n    f(1,); // why\n}\n"),
    ],
)
def test_spacing_comments_and_trailing_commas_are_layout(path, before, after):
    assert differs_in_layout_alone(path, before, after)


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("t.py", "if a:\n    b()\nassert c\n", "if a:\n    b()\n    assert c\n"),
        ("t.py", "assert (c)\n", "assert (c,)\n"),
        ("t.py", "assert c\n", "assert (c\n"),
        ("t.py", '"""\n>>> 1\n1\n"""\n', '"""\n>>> 1\n2\n"""\n'),
        ("t.js", "f();\nis(1);\n", "f();\n// is(1);\n"),
        ("t.js", "is('a b');\n", "is('a  b');\n"),
        ("t.ts", "is(1);\n", "// @ts-nocheck\nis(1);\n"),
        ("t.go", "package a\n", "//go:build never\n\npackage a\n"),
        ("t.rs", "#[test]\nfn t() {}\n", "#[test]\n#[ignore]\nfn t() {}\n"),
        ("t.golden", "a b\n", "a  b\n"),
    ],
)
def test_anything_else_is_not(path, before, after):
    assert not differs_in_layout_alone(path, before, after)
