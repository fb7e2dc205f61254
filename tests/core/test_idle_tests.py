import pytest

from owl_desktop.core.evidence.idle_tests import hollow, uncollected


@pytest.mark.parametrize(
    "source",
    [
        "def sums(tmp_path):\n    a = 1\n\n    assert a\n",
        "class TestA:\n    def sums(self):\n        self.assertTrue(1)\n",
        'func sums(t *testing.T) {\n\tt.Errorf("no")\n}\n',
        "mod tests {\n    fn sums() {\n        assert!(true);\n    }\n}\n",
    ],
)
def test_a_new_function_that_checks_something_and_never_runs_is_found(source):
    assert uncollected("", source, ["a::other"]) == {"sums"}
    assert not uncollected("", source, ["a::sums[1]"])
    assert not uncollected(source, source, [])
    assert not uncollected("", f"{source}\nsums()\n", [])


@pytest.mark.parametrize(
    "source",
    [
        "@pytest.fixture(autouse=True)\ndef clean():\n    yield\n    assert 1\n",
        "class TestA:\n    def tearDown(self):\n        assert 1\n",
        "def pytest_configure(config):\n    assert config\n",
        "def test_a():\n    @command\n    def callback(value):\n        assert value\n",
        "def helper():\n    return 1\n\n\nassert 1\n",
        "func BenchmarkA(b *testing.B) {\n\tb.Fatal()\n}\n",
    ],
)
def test_what_is_not_a_test_is_left_alone(source):
    assert not uncollected("", source, ["test_a"])


@pytest.mark.parametrize(
    ("source", "is_hollow"),
    [
        ("def sums():\n    pass\n", True),
        ("def sums():\n    return\n    assert f()\n", True),
        ("def sums():\n    try:\n        assert f()\n    except Exception:\n        pass\n", True),
        ("it('sums', () => {\n  try { expect(f()).toBe(1) } catch {}\n})\n", True),
        ("func sums(t *testing.T) {\n\tt.Log(f())\n}\n", True),
        ("fn sums() {\n    assert!(true);\n}\n", True),
        ("def sums():\n    assert f() is True\n", False),
        ("it('sums', () => {\n  return f().then((n) => expect(n).toBe(1))\n})\n", False),
        ("func sums(t *testing.T) {\n\tif !f() {\n\t\tt.Fatal()\n\t}\n}\n", False),
        ("", False),
    ],
)
def test_a_test_that_cannot_fail_is_hollow(source, is_hollow):
    assert bool(hollow(["a::sums"], source)) == is_hollow
