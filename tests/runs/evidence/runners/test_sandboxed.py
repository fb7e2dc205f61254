"""The heavy toolchains build, test and report from within the sandbox for checks."""

import pytest

from tests.support.repositories import commit, make_repository
from tests.support.sandboxing import files_under

pytestmark = pytest.mark.slow


def test_cargo_builds_on_what_setup_fetched(bench, repo, tmp_path, fresh_home):
    package = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'.format
    files = {"Cargo.toml": package("two"), "src/lib.rs": "pub const TWO: u8 = 2;"}
    two = make_repository(tmp_path / "two", files)
    manifest = f'{package("calc")}[dependencies]\ntwo = {{git = "{two.as_uri()}"}}\n'
    code = "#[test] fn is_two() { assert_eq!(two::TWO, 2) }"
    commit(repo, {"Cargo.toml": manifest, "src/lib.rs": code, ".gitignore": "target\nCargo.lock"})
    checks = ("cargo test; status=$?; touch ~/.cargo/poison; exit $status",)
    bench.configure(setup=("cargo fetch",), checks=checks, sandbox_checks=True)

    job = bench.finished("sed -i 's/fn is_two/#[ignore] &/' src/lib.rs")

    assert "is_two" in repr(job.endings[-1].findings)  # only its report can have named it
    assert not (fresh_home / ".cargo/poison").exists()


@pytest.mark.timeout(660)  # it compiles the standard library
def test_go_builds_with_no_cache_of_the_users(bench, repo, fresh_home):
    test = 'package calc\nimport "testing"\nfunc TestSum(t *testing.T) {}\n'
    commit(repo, {"go.mod": "module calc\ngo 1.21\n", "calc_test.go": test})
    bench.configure(checks=("go test ./...",), sandbox_checks=True)

    [step] = bench.workshop.try_project(bench.project, 600)

    assert step.passed, step.output
    assert not files_under(fresh_home / ".cache")
