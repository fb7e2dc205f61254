import pytest

from owl_desktop.core.review.patches import follow


@pytest.mark.parametrize(
    ("hunks", "expected"),
    [
        ("", (5, 7, False)),
        ("@@ -4,0 +5,2 @@", (7, 9, False)),
        ("@@ -7,0 +8,2 @@", (5, 7, False)),
        ("@@ -5,0 +6 @@", (5, 8, True)),
        ("@@ -1,4 +0,0 @@", (1, 3, False)),
        ("@@ -5,3 +4,0 @@", (4, 4, True)),
        ("@@ -4,2 +3,0 @@", (4, 5, True)),
        ("@@ -1 +0,0 @@\n-a\n@@ -7,2 +6,4 @@", (4, 9, True)),
        ("@@ -1,9 +0,0 @@", (1, 1, True)),
    ],
)
def test_lines_5_to_7_are_followed_through_a_patch(hunks, expected):
    assert follow(5, 7, hunks) == expected
