import json
import re

import pytest

HEAD = "const { test, describe, it, before } = require('node:test');\n"
ONE = {"a.test.js": HEAD + "test('one', () => {});"}
PASSED = {"a.test.js::one": "passed"}
EVERY_KIND = """
    import { test, describe, it } from 'node:test';
    describe('group', () => {
      it('same', () => {});
      it('same', () => { throw Error(); });
      it.skip('skips', () => {});
      it.todo('todo', () => { throw Error(); });
    });
    test('parent', (t) => t.test('child', () => {}));
"""


@pytest.mark.parametrize("command", ["node --test", "node a.test.mjs"])
def test_each_kind_of_result_has_an_id_from_the_top_of_the_checkout(checkout, command):
    checkout.write({"web/a.test.mjs": EVERY_KIND})
    assert checkout.check(command, start="web") == {
        "web/a.test.mjs::group::same": "passed",
        "web/a.test.mjs::group::same #2": "failed",
        "web/a.test.mjs::group::skips": "skipped",
        "web/a.test.mjs::group::todo": "skipped",
        "web/a.test.mjs::parent": "passed",
        "web/a.test.mjs::parent::child": "passed",
    }
    assert (checkout.status, checkout.is_partial) == (1, False)


def test_the_output_and_the_users_own_settings_are_kept(checkout):
    test = "test('one', () => require('assert').equal(process.env.NODE_OPTIONS, '--no-warnings'));"
    checkout.write({"a.test.js": HEAD + test})
    checkout.env["NODE_OPTIONS"] = "--no-warnings"
    command = "node --test --test-reporter=tap"
    assert checkout.check(command) == PASSED
    assert re.sub(r"_ms.*", "", checkout.output) == re.sub(
        r"_ms.*", "", checkout.run(command).stdout
    )


def test_a_script_may_replace_node_options(checkout):
    scripts = {"test": "NODE_OPTIONS=--no-warnings node --test"}
    checkout.write(ONE | {"package.json": json.dumps({"scripts": scripts})})
    assert checkout.check("npm test") == PASSED


def test_the_permission_model_only_loses_the_report(checkout):
    checkout.write({"a.js": ""})
    flag = re.search(r"--(experimental-)?permission\b", checkout.run("node --help").stdout)[0]
    assert checkout.check(f'node {flag} --allow-fs-read="$PWD/*" a.js') is None
    assert checkout.status == 0


def test_a_file_that_does_not_load_is_one_failure(checkout):
    checkout.write(ONE | {"b.test.js": "require('missing')"})
    assert checkout.check("node --test") == PASSED | {"b.test.js": "failed"}
    assert not checkout.is_partial


def test_exiting_midway_is_partial(checkout):
    exits = "test('exits', () => process.exit(0)); test('never', () => {});"
    checkout.write(ONE | {"b.test.js": HEAD + exits})
    assert checkout.check("node --test") == PASSED
    assert (checkout.status, checkout.is_partial) == (0, True)


def test_a_runner_that_a_test_starts_is_not_reported(checkout):
    starts = "test('one', () => { require('child_process').execSync('node inner.js; pytest'); });"
    inner = {"inner.js": HEAD + "test('inner', () => {});", "test_a.py": "def test_inner(): pass"}
    checkout.write(inner | {"a.test.js": HEAD + starts})
    assert checkout.check("node --test a.test.js") == PASSED


def test_a_script_that_calls_run_is_reported(checkout):
    runs = "require('node:test').run({ files: ['a.test.js'] }).resume();"
    checkout.write(ONE | {"run.js": runs})
    assert checkout.check("node run.js") == PASSED
    assert not checkout.is_partial
