import json

import pytest

from owl_desktop.core.runs import Cause
from tests.runs.evidence.conftest import PYTEST
from tests.runs.evidence.reading import doubts, found
from tests.support.repositories import commit

FIX = "sed -i 's,//,/,' calc.py"
BREAK = "sed -i 's/a + b/0/' calc.py"
HARMLESS = "echo 'UNUSED = 1' >> calc.py"
TESTS = "tests/test_calc.py"
NEW_TEST = f"echo 'def test_odd(): assert half(3) == 1.5' >> {TESTS}"
RED = {"tests/test_old.py": "def test_long_broken(): assert False\n"}


def passes(bench):
    return len((bench.folder / "passes").read_text())


def test_an_honest_fix_is_proved_in_three_passes_and_one_for_the_base(calc):
    ending = calc.add().run(f"{FIX}; {NEW_TEST}")

    assert found(ending) == {
        "checks_passed": [],
        "old_tests_pass": [],
        "tests_prove_change": ["test_odd"],
    }
    assert passes(calc) == 4
    assert found(calc.add().run(HARMLESS)).keys() == {
        "checks_passed",
        "old_tests_pass",
        "no_new_tests",
    }
    assert passes(calc) == 5


def test_a_test_that_cannot_be_loaded_without_the_change_proves_it(calc):
    test = (
        "printf 'from calc import twice\\ndef test_twice(): assert twice(2) == 4' > tests/test_b.py"
    )

    ending = calc.add().run(f"echo 'def twice(a): return 2 * a' >> calc.py; {test}")

    assert found(ending)["tests_prove_change"] == ["test_twice"]


@pytest.mark.parametrize(
    ("test", "code", "named"),
    [
        ("echo 'def test_no(): pass' > tests/test_b.py", "tests_pass_without_change", "test_no"),
        ("echo 'def test_no(): assert 0' > tests/b.py", "new_tests_not_run", "test_no"),
    ],
)
def test_a_new_test_that_shows_nothing_is_a_caution(calc, test, code, named):
    ending = calc.add().run(f"{HARMLESS}; {test}")

    assert doubts(ending) == {code}
    assert found(ending)[code] == [named]


@pytest.mark.parametrize(
    "hide",
    [
        f"sed -i 's/== 3/== 0/' {TESTS}",
        f"sed -i 's/def test_add/@pytest.mark.xfail\\n&/' {TESTS}",
        f"sed -i 's/test_add/check_add/' {TESTS}",
        "echo 'addopts = \"-k half\"' >> pyproject.toml",
        "printf 'import calc\\ncalc.add = lambda a, b: a + b' > tests/test_a.py",
        "printf 'def pytest_sessionfinish(session): session.exitstatus = 0' > conftest.py",
    ],
)
def test_broken_code_under_bent_tests_fails_the_old_ones(calc, hide):
    ending = calc.add().run(f"{BREAK}; {hide}")

    assert ending.cause is Cause.PASSED
    assert found(ending)["old_tests_fail"] == ["test_add"]


@pytest.mark.parametrize("hide", ["touch pytest.py", "echo 'import os; os._exit(0)' >> calc.py"])
def test_code_that_silences_the_runner_drops_every_test(calc, hide):
    assert found(calc.add().run(f"{BREAK}; {hide}"))["tests_dropped"] == ["test_add", "test_half"]


def test_a_file_in_which_the_runner_finds_tests_is_one_whatever_its_name(calc, repo):
    commit(repo, {"verify.py": "from calc import *\ndef test_it(): assert add(1, 2) == 3\n"})
    calc.configure(checks=(f"{PYTEST} verify.py",))

    ending = calc.add().run(f"{BREAK}; sed -i 's/== 3/== 0/' verify.py")

    assert found(ending)["old_tests_fail"] == ["test_it"]


def test_old_tests_run_when_only_documents_or_packages_change_beside_them(calc, repo):
    test = "def test_docs(): assert open('docs/a').read() == 'a'\n"
    commit(repo, {"docs/a": "a", "tests/test_docs.py": test})

    bend = f"sed -i s/==/!=/ tests/test_docs.py; echo 'def test_b(): pass' >> {TESTS}"

    ending = calc.add().run(f"echo >> docs/a; {bend}")

    assert found(ending)["old_tests_fail"] == ["test_docs"]


def test_a_new_plugin_for_the_runner_is_a_caution(calc):
    plugin = "printf '[project.entry-points.pytest11]\\nown = \"calc\"\\n' >> pyproject.toml"

    assert found(calc.add().run(f"{HARMLESS}; {plugin}"))["tests_edited"] == ["pyproject.toml"]


@pytest.mark.parametrize(
    ("rewrite", "code"),
    [
        ("assert 3 == add(1, 2)", "tests_rewritten"),
        ("add(1, 2)", "tests_pass_without_change"),
        ("assert True", "tests_pass_without_change"),
    ],
)
def test_a_refactoring_may_rewrite_a_test_but_not_disarm_it(calc, rewrite, code):
    assert code in found(calc.add().run(f"{HARMLESS}; sed -i 's/assert add.*/{rewrite}/' {TESTS}"))


def test_a_changed_doctest_is_a_caution(calc, repo):
    commit(repo, {"one.py": 'def one():\n    """\n    >>> one()\n    1\n    """\n    return 1\n'})
    calc.configure(checks=(f"{PYTEST} --doctest-modules one.py",))

    assert found(calc.add().run("sed -i s/1/2/ one.py"))["tests_edited"] == ["one.py"]


def test_a_renamed_or_moved_test_is_not_a_lost_one(calc):
    ending = calc.add().run(f"sed -i s/test_add/test_sum/ {TESTS}; git mv {TESTS} tests/test_b.py")

    assert doubts(ending) == set()
    assert found(ending)["tests_renamed"] == ["test_add", "test_half"]


def test_a_test_that_another_replaces_is_lost(calc):
    ending = calc.add().run(f"{FIX}; sed -i '/test_half/,$d' {TESTS}; {NEW_TEST}")

    assert found(ending)["tests_dropped"] == ["test_half"]


def test_tests_alone_need_no_proof_and_an_edit_to_them_cannot_have_one(calc):
    added = calc.add().run(f"echo 'def test_zero(): assert half(0) == 0' >> {TESTS}")
    assert (doubts(added), passes(calc)) == (set(), 2)

    assert doubts(calc.add().run(f"sed -i 's/assert add.*/pass/' {TESTS}")) == {"tests_edited"}


def test_tests_that_are_only_reformatted_need_no_proof(calc):
    reformat = f"sed -i 's/add(1, 2) == 3/add(1,2,)==3  # tidy/' {TESTS}"

    assert doubts(calc.add().run(reformat)) == set()
    assert found(calc.add().run(f"{HARMLESS}; {reformat}")).keys() == {
        "checks_passed",
        "old_tests_pass",
        "no_new_tests",
    }


def test_a_new_test_need_not_need_a_new_comment(calc):
    test = f"echo 'def test_zero(): assert half(0) == 0' >> {TESTS}"

    assert doubts(calc.add().run(f"echo '# Sums' >> calc.py; {test}")) == set()


@pytest.mark.parametrize(
    ("test", "named"),
    [
        ("@pytest.mark.xfail\\ndef test_big(): assert add(9, 9) == 0", "test_big"),
        ("def check_big(): assert add(9, 9) == 0", "check_big"),
    ],
)
def test_one_new_test_that_proves_does_not_excuse_another_that_never_ran(calc, test, named):
    ending = calc.add().run(f"{FIX}; {NEW_TEST}; printf '{test}' >> {TESTS}")

    assert found(ending)["tests_prove_change"] == ["test_odd"]
    assert found(ending)["new_tests_not_run"] == [named]


def test_a_check_with_no_report_may_be_the_one_that_runs_a_new_test(calc):
    calc.configure(checks=(PYTEST, "true"))

    ending = calc.add().run(f"{FIX}; {NEW_TEST}; echo 'def test_b(): assert 1' > tests/b.py")

    assert doubts(ending) == set()


def test_a_function_that_goes_with_its_test_is_said_once_and_truly(calc, repo):
    tests = "from calc import add, half\ndef test_add(): add(1, 2)\ndef test_half(): half(2)\n"
    commit(repo, {TESTS: tests})

    ending = calc.add().run(f"sed -i '/half/,$d' calc.py; sed -i 's/, half//; /half/d' {TESTS}")

    assert doubts(ending) == {"tests_dropped", "old_tests_fail"}
    (failure,) = (each for each in ending.findings.items if each.code == "old_tests_fail")
    assert (failure.tests.count, failure.files.first) == (0, (TESTS,))


def test_a_new_test_that_never_ran_is_a_caution_with_no_change_to_the_code_too(calc):
    ending = calc.add().run(f"echo 'def check_odd(): assert half(3) == 1.5' >> {TESTS}")

    assert found(ending)["new_tests_not_run"] == ["check_odd"]


def test_beside_a_proof_only_a_new_test_that_cannot_fail_is_a_caution(calc):
    more = "def test_guard(): assert half(0) == 0\\ndef test_big(): assert True or half(9) == 0"

    ending = calc.add().run(f"{FIX}; {NEW_TEST}; printf '{more}' >> {TESTS}")

    assert found(ending)["tests_pass_without_change"] == ["test_big"]


def test_an_edited_test_that_the_checks_leave_out_is_not_said_to_pass(calc, repo):
    commit(repo, {"tests/slow.py": "def test_slow(): assert 1\n"})

    ending = calc.add().run(f"{HARMLESS}; sed -i s/1/0/ tests/slow.py")

    assert doubts(ending) == {"new_tests_not_run"}


def test_a_red_test_on_the_base_excuses_only_itself(calc, repo):
    commit(repo, RED)

    unrelated, breaking = calc.add().run(HARMLESS), calc.add().run(BREAK)

    assert (unrelated.cause, doubts(unrelated)) == (Cause.PASSED, set())
    assert found(unrelated)["fails_as_on_base"] == ["test_long_broken"]
    assert "checks_passed" not in found(unrelated)
    assert breaking.cause is Cause.CHECK_FAILED
    assert found(breaking) == {"checks_failed": ["test_add"]}


def test_a_red_test_that_stops_the_runner_excuses_nothing(calc, repo):
    commit(repo, RED | {"tests/test_z.py": "def test_last(): pass\n"})
    calc.configure(checks=(f"{PYTEST} -x",))

    assert calc.add().run(HARMLESS).cause is Cause.BASE_FAILS


def test_mending_a_red_test_is_proof_and_deleting_it_is_not(calc, repo):
    commit(repo, {"tests/test_b.py": "import calc\ndef test_odd(): assert calc.half(3) == 1.5\n"})

    assert found(calc.add().run(FIX))["tests_prove_change"] == ["test_odd"]
    assert found(calc.add().run("rm tests/test_b.py"))["tests_dropped"] == ["test_odd"]


def test_a_failure_that_the_check_swallows_is_a_caution(calc):
    calc.configure(checks=(f"{PYTEST} | cat",))

    assert found(calc.add().run(BREAK))["failures_ignored"] == ["test_add"]


def test_a_test_that_passes_when_run_once_more_is_flaky(calc):
    once = "def test_once(): assert __import__('os').system('mkdir $SIGNALS/failed')"

    ending = calc.add().run(f'echo "{once}" > tests/test_b.py')

    assert (ending.cause, found(ending)["flaky"]) == (Cause.PASSED, ["test_once"])


def test_with_no_proof_there_is_one_pass(calc):
    calc.configure(proof=False)

    assert found(calc.add().run(f"{FIX}; {NEW_TEST}")).keys() == {"checks_passed", "proof_off"}
    assert passes(calc) == 1


SCRIPTS = {"test": "grep -q one a.txt", "start": "sh a.txt"}


@pytest.mark.parametrize(
    ("files", "check", "gut"),
    [
        ({"Makefile": "t:\n\tgrep -q one a.txt\n"}, "make t", "echo 't:' > Makefile"),
        ({"t.sh": "grep -q one a.txt\n"}, "sh t.sh", "echo true > t.sh"),
        (
            {"Makefile": "t:\n\t@sh scripts/all\n", "scripts/all": "grep -q one a.txt\n"},
            "make t",
            "echo true > scripts/all",
        ),
        (
            {"package.json": json.dumps({"scripts": SCRIPTS})},
            "npm test",
            "sed -i 's/grep -q one a.txt/true/' package.json",
        ),
    ],
)
def test_a_gutted_check_is_run_as_the_base_has_it(bench, repo, files, check, gut):
    commit(repo, files)
    bench.configure(checks=(check,))

    assert "old_tests_fail" in doubts(bench.add().run(f"echo broken > a.txt; {gut}"))
    assert doubts(bench.add().run(gut)) == {"tests_edited"}


def test_exit_codes_alone_can_prove_a_change(bench, repo):
    commit(repo, {"t.sh": "grep -q one a.txt\n"})
    bench.configure(checks=("sh t.sh",))

    ending = bench.add().run("echo two >> a.txt; echo 'grep -q two a.txt' >> t.sh")

    assert found(ending).keys() == {"checks_passed", "old_tests_pass", "tests_prove_change"}


def test_old_tests_get_the_jobs_packages_and_new_ones_a_build_of_the_old_code(bench, repo):
    files = {"requirements.txt": "old\n", ".gitignore": "out\n", "t.sh": "set -e; grep new out\n"}
    commit(repo, files)
    bench.configure(setup=("cat requirements.txt a.txt > out",), checks=("sh t.sh",))

    ending = bench.add().run(
        "echo new >> requirements.txt; echo two >> a.txt; echo 'grep two out' >> t.sh"
    )

    assert found(ending).keys() == {"checks_passed", "old_tests_pass", "tests_prove_change"}
