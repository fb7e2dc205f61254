import re

import pytest

ONE = {"test_a.py": "def test_one(): pass"}
PASSED = {"test_a.py::test_one": "passed"}
EVERY_KIND = """
    import pytest

    @pytest.fixture
    def bad_teardown():
        yield
        raise OSError

    class TestGroup:
        @pytest.mark.parametrize("path", [__file__, "a::b"])
        def test_paths(self, path): pass

    def test_fails(): assert False
    def test_teardown(bad_teardown): pass
    def test_skips(): pytest.skip()
    def test_deselected(): pass
    @pytest.mark.xfail
    def test_xfails(): assert False
    @pytest.mark.xfail
    def test_xpasses(): pass
    def test_subtests(subtests):
        with subtests.test(): assert False
"""


@pytest.mark.parametrize("flags", ["-p no:cacheprovider -W error", "-p xdist -n 1"])
def test_each_kind_of_result_has_an_id_from_the_top_of_the_checkout(checkout, flags):
    checkout.write({"api/test_a.py": EVERY_KIND})
    assert checkout.check(f"pytest -k 'not deselected' {flags}", start="api") == {
        "api/test_a.py::TestGroup::test_paths[api/test_a.py]": "passed",
        "api/test_a.py::TestGroup::test_paths[a::b]": "passed",
        "api/test_a.py::test_fails": "failed",
        "api/test_a.py::test_teardown": "failed",
        "api/test_a.py::test_skips": "skipped",
        "api/test_a.py::test_xfails": "skipped",
        "api/test_a.py::test_xpasses": "skipped",
        "api/test_a.py::test_subtests": "failed",
    }
    assert (checkout.status, checkout.is_partial) == (1, False)


def test_the_output_and_the_users_own_settings_are_kept(checkout):
    test = """
        import os, sys
        def test_one():
            assert os.environ["PYTHONPATH"] == "lib" and sys.is_customised
    """
    checkout.write({"test_a.py": test, "lib/sitecustomize.py": "import sys; sys.is_customised = 1"})
    checkout.env |= {"PYTHONPATH": "lib", "PYTEST_ADDOPTS": "--junitxml=own.xml"}
    assert checkout.check("python -m pytest") == PASSED
    assert (checkout.path / "own.xml").exists()
    plain = checkout.run("python -m pytest").stdout
    assert re.sub(r"[\d.]+s", "", checkout.output) == re.sub(r"[\d.]+s", "", plain)


@pytest.mark.parametrize("command", ["python -I -m pytest", "env -u OWL_RESULTS pytest"])
def test_a_tool_that_drops_a_variable_only_loses_the_report(checkout, command):
    checkout.write(ONE)
    assert checkout.check(command) is None
    assert checkout.status == 0


def test_a_check_with_no_runner_has_no_report(checkout):
    assert checkout.check("python -c 'print(1)'") is None
    assert checkout.output == "1\n"
    assert not list(checkout.path.iterdir())


def test_every_invocation_counts_and_the_later_result_wins(checkout):
    flaky = "import os\ndef test_flaky(): assert os.path.exists('again')"
    checkout.write(ONE | {"test_b.py": flaky})
    tests = checkout.check("pytest; touch again; pytest test_b.py")
    assert tests == PASSED | {"test_b.py::test_flaky": "passed"}


def test_a_runner_that_a_test_starts_is_not_reported(checkout):
    test = """
        def test_one(pytester):
            pytester.makepyfile("def test_inner(): assert False")
            pytester.runpytest_inprocess().assert_outcomes(failed=1)
            pytester.runpytest_subprocess().assert_outcomes(failed=1)
    """
    checkout.write({"test_a.py": test})
    assert checkout.check("pytest -p pytester") == PASSED


@pytest.mark.parametrize("file", ["test_b.py", "conftest.py"])
def test_a_file_that_does_not_load_is_one_failure(checkout, file):
    checkout.write(ONE | {file: "import missing"})
    assert checkout.check("pytest") == {file: "failed"}
    assert checkout.is_partial


@pytest.mark.parametrize("stop", ["os._exit(0)", "pytest.exit('', 0)", "assert False"])
def test_stopping_early_is_partial(checkout, stop):
    stopping = f"import os, pytest\ndef test_stop(): {stop}\ndef test_never(): pass"
    checkout.write(ONE | {"test_b.py": stopping})
    tests = checkout.check("pytest -x")
    assert [test for test in tests if tests[test] == "passed"] == list(PASSED)
    assert checkout.is_partial


@pytest.mark.parametrize("runner", ["pytest", "python -m pytest", "uv run --no-project pytest"])
def test_a_makefile_may_replace_pythonpath(checkout, runner):
    makefile = f"test:\n\tPYTHONPATH=src {runner}\n".encode()
    checkout.write({"Makefile": makefile, "src/a.py": "", "test_a.py": "def test_one(): import a"})
    assert checkout.check("make test") == PASSED


def test_a_version_managers_shim_does_not_lead_back_to_owls(checkout):
    checkout.write(ONE | {"shims/pytest": '#!/bin/sh\nPATH=${PATH#*/shims:} exec pytest "$@"'})
    (checkout.path / "shims/pytest").chmod(0o755)
    checkout.env["PATH"] = f"{checkout.path}/shims:{checkout.env['PATH']}"
    assert checkout.check("PYTHONPATH=. pytest") == PASSED
