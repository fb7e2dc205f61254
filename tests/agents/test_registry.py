import pytest

from owl_desktop.agents.registry import check_account, check_effort, driver_named
from owl_desktop.core.accounts import Account, SignIn
from owl_desktop.core.errors import OwlError


def test_a_driver_is_found_in_any_letter_case():
    assert driver_named("Claude").title == "Claude Code"


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"driver": "cluade"}, "driver", "Did you mean “claude”"),
        ({"driver": "gemini"}, "driver", "claude, codex, command"),
        ({"driver": "command", "command": " "}, "command", "needs a shell command"),
        ({"driver": "command", "command": "x", "program": "y"}, "program", "takes no program"),
        ({"driver": "command", "command": "x", "sign_in": SignIn.SEPARATE}, "sign_in", "a token"),
        ({"driver": "codex", "command": "x"}, "command", "as the program"),
        ({"driver": "claude", "env": {"ANTHROPIC_API_KEY": "sk-x"}}, "env", "keyring"),
        ({"driver": "claude", "env": {"openai_api_key": "sk-x"}}, "env", "openai_api_key"),
    ],
)
def test_an_account_that_cannot_work_is_refused(fields, field, words):
    with pytest.raises(OwlError, match=words) as refusal:
        check_account(Account(id=1, name="work", **fields))

    assert refusal.value.field == field
    assert "sk-x" not in refusal.value.message


def test_an_effort_is_refused_only_if_the_tool_has_a_list_that_lacks_it():
    check_effort("claude", "High")
    check_effort("claude", None)
    check_effort("command", "hihg")
    with pytest.raises(OwlError, match="Did you mean “high”"):
        check_effort("claude", "hihg")
