import re

import pytest

pytestmark = pytest.mark.slow
LIBRARY = """
    /// ```
    /// assert!(true);
    /// ```
    /// ```no_run
    /// loop {}
    /// ```
    /// ```ignore
    /// ```
    pub fn item() {}

    mod tests {
        #[test] fn one() { print!("noise") }
        #[test] #[should_panic] fn panics() { panic!() }
        #[test] #[ignore = "slow"] fn ignored() {}
    }
"""
IN_LIBRARY = {
    "my-crate::src/lib.rs::tests::one": "passed",
    "my-crate::src/lib.rs::tests::panics": "passed",
    "my-crate::src/lib.rs::tests::ignored": "skipped",
}
DOCTESTS = {
    "my-crate::doc::src/lib.rs::item": "passed",
    "my-crate::doc::src/lib.rs::item #2": "passed",
    "my-crate::doc::src/lib.rs::item #3": "skipped",
}


def manifest(name, more=""):
    return f'[package]\nname = "{name}"\nversion = "0.1.0"\nedition = "2021"\n{more}'


@pytest.fixture(autouse=True)
def crate(checkout):
    checkout.write({"Cargo.toml": manifest("my-crate"), "src/lib.rs": LIBRARY})


@pytest.mark.parametrize(
    "flags", ["", "-q", "-v", "--color=always -- --color=always", "-- --nocapture --test-threads=1"]
)
def test_each_kind_of_result(checkout, flags):
    assert checkout.check(f"cargo test {flags}") == IN_LIBRARY | DOCTESTS
    assert (checkout.status, checkout.is_partial) == (0, False)


def test_flags_may_come_first_and_other_commands_are_left_alone(checkout):
    assert checkout.check("cargo --offline test --lib test") == IN_LIBRARY
    assert checkout.check("cargo check && cargo test --lib -- --list") is None
    assert "tests::one: test" in checkout.output


def test_the_output_is_kept(checkout):
    command = "cargo test -- --test-threads=1"
    checkout.run(command)
    checkout.check(command)
    plain = checkout.run(command).stdout
    assert re.sub(r"[\d.]+s", "", checkout.output) == re.sub(r"[\d.]+s", "", plain)


def test_cargo_stops_at_a_failed_target_unless_told_not_to(checkout):
    checkout.write({"tests/a.rs": '#[test] fn fails() { panic!("\\ntest other ... ok") }'})
    failed = {"my-crate::tests/a.rs::fails": "failed"}
    assert checkout.check("cargo test") == IN_LIBRARY | failed
    assert (checkout.status, checkout.is_partial) == (101, True)
    assert checkout.check("cargo test --no-fail-fast") == IN_LIBRARY | failed | DOCTESTS
    assert (checkout.status, checkout.is_partial) == (101, False)


def test_a_crate_that_does_not_compile_is_one_failure(checkout):
    checkout.write({"tests/a.rs": "syntax error"})
    assert checkout.check("cargo test") == {"my-crate": "failed"}
    assert checkout.is_partial
    assert "syntax error" in checkout.output


def test_exiting_midway_is_partial(checkout):
    checkout.write({"tests/a.rs": "#[test] fn exits() { std::process::exit(0) } #[test] fn z() {}"})
    assert checkout.check("cargo test -- --test-threads=1") == IN_LIBRARY | DOCTESTS
    assert (checkout.status, checkout.is_partial) == (0, True)


def test_a_workspace_may_repeat_names_and_have_its_own_harness(checkout):
    more = '[workspace]\nmembers = ["other"]\n[[test]]\nname = "own"\nharness = false'
    files = {"Cargo.toml": manifest("my-crate", more), "tests/own.rs": "fn main() {}"}
    checkout.write(files | {"other/Cargo.toml": manifest("other"), "other/src/lib.rs": LIBRARY})
    other = {test.replace("my-crate", "other"): status for test, status in IN_LIBRARY.items()}
    assert checkout.check("cargo test --workspace --tests") == IN_LIBRARY | other
    assert not checkout.is_partial


def test_a_process_that_a_test_leaves_running_does_not_hold_the_check(checkout):
    waits = '"sh").args(["-c", "read line < gate"]).spawn().unwrap();'
    checkout.write({"tests/a.rs": f"#[test] fn a() {{ std::process::Command::new({waits} }}"})
    tests = checkout.check("mkfifo gate; cargo test --test a; echo > gate")
    assert tests == {"my-crate::tests/a.rs::a": "passed"}
