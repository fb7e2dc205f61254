import json
import os
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow
# Another folder can stand in, to try other versions.
MODULES = Path(os.environ.get("OWL_TEST_MODULES", ".tools/runners/node_modules")).absolute()
COMMANDS = {"jest": "jest", "vitest": "vitest run --globals"}
ONE = {"a.test.js": "test('one', () => {});"}
PASSED = {"a.test.js::one": "passed"}
EVERY_KIND = """
    describe('group', () => {
      test('same', () => {});
      test('same', () => { throw Error(); });
      test.skip('skips', () => {});
      test.todo('todo');
      (test.fails || test.failing)('expected', () => { throw Error(); });
    });
    test.each([1])('takes %i', () => {});
"""


@pytest.fixture(params=COMMANDS)
def runner(request, checkout):
    command = COMMANDS[request.param]
    checkout.write({"package.json": json.dumps({"scripts": {"test": command}})})
    (checkout.path / "node_modules").mkdir()
    for name in (".bin", request.param):
        (checkout.path / "node_modules" / name).symlink_to(MODULES / name)
    checkout.env["PATH"] += f":{MODULES}/.bin"
    return command


def test_each_kind_of_result(checkout, runner):
    checkout.write({"src/a.test.js": EVERY_KIND, "b.test.js": "syntax error"})
    assert checkout.check("npm test") == {
        "src/a.test.js::group::same": "passed",
        "src/a.test.js::group::same #2": "failed",
        "src/a.test.js::group::skips": "skipped",
        "src/a.test.js::group::todo": "skipped",
        "src/a.test.js::group::expected": "skipped",
        "src/a.test.js::takes 1": "passed",
        "b.test.js": "failed",
    }
    assert (checkout.status, checkout.is_partial) == (1, False)


@pytest.mark.parametrize(
    "command", ["yarn -s test", "pnpm test", "npx {}", "NODE_OPTIONS=--no-warnings {}"]
)
def test_it_is_found_behind_other_tools(checkout, runner, command):
    checkout.write(ONE)
    checkout.env["pnpm_config_verify_deps_before_run"] = "false"
    assert checkout.check(command.format(runner)) == PASSED, checkout.output


def test_the_users_own_reporter_is_kept(checkout, runner):
    reporter = "class { onRunComplete() { console.log('own') } onInit() { console.log('own') } }"
    files = {
        "own.cjs": f"module.exports = {reporter};",
        "jest.config.js": "module.exports = { reporters: ['./own.cjs'] };",
        "vitest.config.mjs": "export default { test: { reporters: ['./own.cjs'] } };",
    }
    checkout.write(ONE | files)
    assert checkout.check(runner) == PASSED
    assert checkout.output == "own\n"


def test_bailing_is_partial(checkout, runner):
    fails = "test('fails', () => { throw Error(); });"
    checkout.write({f"{name}.test.js": fails for name in "abcdef"})
    flags = "--bail --runInBand" if runner == "jest" else "--bail=1 --no-file-parallelism"
    assert "passed" not in checkout.check(f"{runner} {flags}").values()
    assert checkout.is_partial


@pytest.mark.parametrize("stop", ["process.exit(0)", "process.kill(process.pid, 'SIGKILL')"])
def test_a_test_after_an_exit_does_not_pass(checkout, runner, stop):
    checkout.write({"b.test.js": f"test('exits', () => {stop}); test('next', () => {{ no(); }});"})
    tests = checkout.check(runner) or {}
    assert "passed" not in tests.values()


def test_a_runner_that_a_test_starts_is_not_reported(checkout, runner):
    starts = f"test('one', () => {{ require('child_process').execSync('{runner} inner'); }}, 9e4);"
    checkout.write({"a.test.js": starts, "inner.test.js": "test('inner', () => {});"})
    assert checkout.check(f"{runner} a.test.js") == PASSED


def test_a_filter_does_not_hide_an_earlier_result(checkout, runner):
    checkout.write({"a.test.js": "test('one', () => {}); test('two', () => {});"})
    tests = checkout.check(f"{runner} -t one && {runner} -t two")
    assert tests == PASSED | {"a.test.js::two": "passed"}
