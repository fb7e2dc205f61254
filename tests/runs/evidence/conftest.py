import sys

import pytest

from tests.support.repositories import commit

CALC = {
    "calc.py": "def add(a, b):\n    return a + b\n\n\ndef half(a):\n    return a // 2\n",
    "pyproject.toml": '[project]\nname = "calc"\n\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
    "tests/test_calc.py": (
        "import pytest\nfrom calc import *\n\n\n"
        "def test_add():\n    assert add(1, 2) == 3\n\n\n"
        "def test_half():\n    assert half(4) == 2\n"
    ),
}
PYTEST = f"{sys.executable} -B -m pytest -q -p no:cacheprovider"


@pytest.fixture
def calc(bench, repo):
    """A Project with two tests, whose check adds a line to the file `passes` each time."""
    commit(repo, CALC)
    check = f'echo >> "$SIGNALS/passes"; {PYTEST}'
    bench.configure(checks=(check,), env={"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})
    return bench
