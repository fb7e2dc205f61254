import pytest

from owl_desktop.core.evidence.renames import renamed

HALF = "def test_half():\n    assert half(4) == 2\n"


@pytest.mark.parametrize(
    ("gone", "new", "before", "after"),
    [
        (["a::test_x"], ["b::Group::test_x"], "", ""),
        (["a::test_x[1]", "a::test_x[2]"], ["a::test_x[one]", "a::test_x[two::2]"], "", ""),
        (["a::test_x"], ["a::test_x[1]", "a::test_x[2]"], "", ""),
        (["a::test_half"], ["b::test_divides"], HALF, HALF.replace("test_half", "test_divides")),
        (["a::test_half"], ["a::test_halve"], HALF, HALF.replace("half", "halve")),
        (
            ["a::adds up"],
            ["a::sums"],
            "it('adds up', () => {\n  f(1)\n})",
            "it('sums', () => {\n  f(1)\n})",
        ),
        (["p::TestX::n=1"], ["p::TestX::size_1"], "", ""),
    ],
)
def test_a_test_that_lives_on_is_renamed(gone, new, before, after):
    assert renamed(gone, new, before, after) == set(gone)


@pytest.mark.parametrize(
    "after", ["def test_odd():\n    assert half(3) == 1.5\n", "def test_odd():\n    pass\n"]
)
def test_a_different_test_does_not_stand_for_a_lost_one(after):
    assert renamed(["a::test_half"], ["a::test_odd"], HALF, after) == set()


def test_fewer_cases_are_a_loss():
    assert len(renamed(["a::x[1]", "a::x[2]", "a::x[3]"], ["a::x[one]"], "", "")) == 1
