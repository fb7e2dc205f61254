import pytest

from owl_desktop.core.evidence.excerpts import excerpt_of

NOISE = [f"step {number}" for number in range(50)]


@pytest.mark.parametrize(
    "trouble",
    [
        "E       assert 6 == 5",
        "    sum_test.go:12: got 6, want 5",
        "thread 'sums' panicked at src/lib.rs:9:5:",
        "    Expected: 5",
        "not ok 3 - sums",
        "TypeError: add is not a function",
    ],
)
def test_an_excerpt_has_the_failure_and_the_end(trouble):
    passing = ["  ✓ reports an error", "t.py::test[error] PASSED", "ok 1 - fails softly"] * 5
    excerpt = excerpt_of("\n".join([*passing, trouble, *NOISE]))
    assert excerpt == [trouble, *NOISE[-7:], "(other lines left out)"]


def test_many_failures_leave_room_for_the_summary():
    errors = [f"error {number}" for number in range(30)]
    excerpt = excerpt_of("\n".join([*errors, "", "=" * 20, "===== 30 failed ====="]))
    assert excerpt == [*errors[:6], errors[-1], "30 failed", "(other lines left out)"]


def test_short_output_is_whole_but_for_colours_and_endless_lines():
    assert excerpt_of("") == []
    assert excerpt_of(f"\x1b[31mone\x1b[0m\r\n{'x' * 9000}") == ["one", f"{'x' * 199}…"]
