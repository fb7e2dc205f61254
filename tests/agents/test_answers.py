"""What a command that only reads has answered."""

import pytest
from msgspec.structs import replace

from owl_desktop.agents.driver import Finished
from owl_desktop.core.accounts import Account
from owl_desktop.core.inspections.forms import Answer, Form, Role
from owl_desktop.core.limits import MAX_ANSWER_ITEMS

FORM = Form("question", {"text": {"type": "string"}})
LINE = '{"owl": "question", "text": "Why?"}'
ITEM = {"owl": "question", "text": "Why?"}


@pytest.fixture
def assignment_for(bench):
    def make(command):
        account = Account(id=1, name="local", driver="command", command=command)
        return bench.assignment(bench.identity(account))

    return make


@pytest.mark.parametrize(
    ("command", "answer"),
    [
        (f"echo Thinking; echo '{LINE}'; echo '{{\"owl\": \"question\"'", Answer((ITEM,))),
        ("true", Answer(())),
        ("""echo '{"owl": "usage", "usd": 1}'; echo""", Answer(())),
        ("echo It looks fine.", None),
        ("""echo It looks fine.; echo '{"owl": "done"}'""", Answer(())),
        (f"yes '{LINE}' | head -20001", Answer((ITEM,) * MAX_ANSWER_ITEMS, is_whole=False)),
    ],
    ids=["among prose", "silence", "only usage", "only prose", "done", "too many"],
)
def test_the_lines_of_a_command_are_its_answer(bench, assignment_for, command, answer):
    outcome = bench.carry_out(replace(assignment_for(command), form=FORM))

    assert outcome.progress.answer == answer


@pytest.mark.parametrize("role", Role)
def test_a_command_is_told_its_role(bench, assignment_for, role):
    outcome = bench.carry_out(replace(assignment_for("echo $OWL_ROLE"), role=role))

    assert outcome.verdict == Finished(role.value)
