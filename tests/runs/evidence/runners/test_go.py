import json
import re

import pytest

pytestmark = pytest.mark.slow
PASSED = {"m/a::TestOne": "passed"}
EVERY_KIND = r"""
    func TestOne(t *testing.T) { t.Log("hidden") }
    func TestSkips(t *testing.T) { t.Skip() }
    func TestGroup(t *testing.T) {
        t.Run("same name", func(t *testing.T) { t.Parallel() })
        t.Run("same name", func(t *testing.T) { t.Error("<é> \"a\\n\"\tb") })
    }
"""


def package(name, code, *imports):
    head = "".join(f'import "{each}"\n' for each in ("testing", *imports))
    return {f"{name}/{name}_test.go": f"package {name}\n{head}{code}\n"}


@pytest.fixture(autouse=True)
def module(checkout, tmp_path_factory):
    checkout.env["GOCACHE"] = str(tmp_path_factory.getbasetemp() / "go-cache")
    checkout.write(
        {"go.mod": "module m\ngo 1.19\n"} | package("a", "func TestOne(t *testing.T) {}")
    )


def lines(output):
    return sorted(re.sub(r"[\d.]+s", "", line).strip() for line in output.splitlines())


@pytest.mark.parametrize("flags", ["", "-v"])
def test_each_kind_of_result_is_read_and_the_same_lines_are_printed(checkout, flags):
    checkout.write(
        package("b", EVERY_KIND) | package("c", "var _ = missing") | {"d/d.go": "package d"}
    )
    command = f"go test -count=1 {flags} ./..."
    assert checkout.check(command) == PASSED | {
        "m/b::TestOne": "passed",
        "m/b::TestSkips": "skipped",
        "m/b::TestGroup": "failed",
        "m/b::TestGroup::same_name": "passed",
        "m/b::TestGroup::same_name#01": "failed",
        "m/c": "failed",
    }
    assert not checkout.is_partial
    plain = checkout.run(command)
    assert checkout.status == plain.returncode
    # With -json, go leaves out the last line, which only says FAIL once more.
    assert set(lines(checkout.output)) == set(lines(plain.stdout))


def test_a_cached_result_counts(checkout):
    assert checkout.check("go test ./...") == checkout.check("go test ./...") == PASSED
    assert (checkout.output, checkout.is_partial) == ("ok  \tm/a\t(cached)\n", False)


def test_the_users_own_json_and_flags_are_kept(checkout):
    checkout.write(package("b", "func TestLeftOut(t *testing.T) {}"))
    checkout.env["GOFLAGS"] = "-json -run=One"
    assert checkout.check("go test ./...") == PASSED
    assert json.loads(checkout.output.splitlines()[-1])["Action"] == "pass"


def test_go_may_change_folder_first(checkout):
    assert checkout.check("go -C a test") == PASSED


def test_other_commands_are_left_alone(checkout):
    assert checkout.check("go vet ./... && go test -list . ./a") is None
    assert checkout.output.startswith("TestOne\n")


@pytest.mark.parametrize(
    ("stop", "flags"), [("panic(1)", ""), ("syscall.Exit(0)", ""), ("t.Fail()", "-failfast")]
)
def test_stopping_early_is_partial(checkout, stop, flags):
    code = f"func TestStop(t *testing.T) {{ {stop} }}\nfunc TestNever(t *testing.T) {{}}"
    checkout.write(package("b", f"var _ = syscall.Exit\n{code}", "syscall"))
    tests = checkout.check(f"go test ./a && go test {flags} ./b")
    assert [test for test in tests if tests[test] == "passed"] == list(PASSED)
    assert checkout.is_partial


def test_a_runner_that_a_test_starts_is_not_reported(checkout):
    code = 'func TestOuter(t *testing.T) { if exec.Command("go", "test", "../a").Run() != nil '
    checkout.write(package("b", code + "{ t.Fail() } }", "os/exec"))
    assert checkout.check("go test ./b") == {"m/b::TestOuter": "passed"}
