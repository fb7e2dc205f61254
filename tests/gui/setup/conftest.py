import pytest

from tests.support.programs import use_bare_path
from tests.support.repositories import write

# Stands in for Claude Code where only its login matters, which needs a browser and its servers.
_CLAUDE = """#!/bin/sh
login="${CLAUDE_CONFIG_DIR:-$HOME}/signed-in"
case "$1" in
--version) echo 2.1.0 ;;
auth) echo "Visit https://example.invalid/login?id=1 now"; read code
      [ "$code" = right ] && : > "$login" ;;
*) [ -e "$login" ] && exec cat CAPTURES/claude-cheap-usage-probe.jsonl
   cat CAPTURES/claude-not-logged-in.jsonl; exit 1 ;;
esac
"""


@pytest.fixture(autouse=True)
def programs(request, tmp_path, monkeypatch):
    """The only folder on the PATH."""
    if "keyring" in request.fixturenames:
        request.getfixturevalue("keyring")  # it needs the whole PATH to start
    return use_bare_path(tmp_path / "bin", monkeypatch)


@pytest.fixture
def claude(programs, pytestconfig):
    captures = pytestconfig.rootpath / "tests/support/captures"
    write(programs, {"claude": _CLAUDE.replace("CAPTURES", str(captures))})
    return programs / "claude"
