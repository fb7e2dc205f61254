import json
import tomllib

from owl_desktop.runs.evidence.sections import splicer

RUST = """\
#[cfg(test)]
#[macro_use]
mod macros;

pub fn one() -> u8 { CODE }

const TEXT: &str = "
#[test]
}";

#[allow(unused)]
#[cfg(test)]
mod tests {
    // }
    #[test]
    fn works() { assert_eq!((super::one(), '}', r#"
}"#), TEST); }
}

pub fn last() { CODE; }
"""


def rust(code, test):
    return RUST.replace("CODE", code).replace("TEST", test)


def test_rusts_inline_tests_are_exchanged_in_place():
    assert splicer("src/lib.rs")(rust("1", "1"), rust("2", "2")) == rust("1", "2")


def test_rusts_inline_tests_are_added_and_taken_out_as_rustfmt_would_have_them():
    code, test = "fn a() {}\n", "\n#[test]\nfn b() {\n    a();\n}\n"

    assert splicer("a.rs")(code, "fn old() {}\n" + test) == code + test
    assert splicer("a.rs")(code + test, "") == code


def test_a_package_keeps_its_dependencies_and_takes_the_other_scripts():
    new = {"scripts": {"test": "true"}, "jest": {"bail": 1}, "dependencies": {"b": "2"}}
    old = {"scripts": {"test": "jest"}, "dependencies": {"a": "1"}}

    spliced = splicer("web/package.json")(json.dumps(new, indent="\t"), "\ufeff" + json.dumps(old))

    assert spliced == json.dumps(old | {"dependencies": {"b": "2"}}, indent="\t") + "\n"


def test_a_python_project_keeps_its_packaging_and_takes_the_other_tools():
    new = "[project]\nv = 2\n[tool.pytest.ini_options]\nk = 2\n[tool.uv]\nv = 2\n[tool.mypy]\n"
    old = "[tool.pytest.ini_options]\nk = 1\n[project]\nv = 1\n[tool.ruff.lint]\nk = 1\n"

    assert tomllib.loads(splicer("pyproject.toml")(new, old)) == {
        "project": {"v": 2},
        "tool": {"pytest": {"ini_options": {"k": 1}}, "uv": {"v": 2}, "ruff": {"lint": {"k": 1}}},
    }


def test_setup_cfg_and_cargo_toml_take_only_what_is_about_tests():
    cfg = splicer("setup.cfg")("[options]\nv = 2\n[tool:pytest]\nk = 2\n", "[tool:pytest]\nk = 1\n")
    cargo = splicer("Cargo.toml")("[package]\nv = 2\n[[test]]\ntest = false\n", "[package]\n")

    assert cfg.split() == ["[options]", "v", "=", "2", "[tool:pytest]", "k", "=", "1"]
    assert tomllib.loads(cargo) == {"package": {"v": 2}}
