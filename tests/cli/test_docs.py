import re

import pytest

from tests.cli.reference import PAGE, up_to_date
from tests.support.cli import examples_in, parse

AUTOMATION = PAGE.with_name("automation.md")


def test_the_reference_matches_the_real_commands_records_settings_and_limits():
    page = PAGE.read_text("utf-8")

    assert page == up_to_date(page), "Run ./dev reference"


@pytest.mark.parametrize(
    "page",
    [PAGE, AUTOMATION, *map(PAGE.with_name, ["reviewing.md", "conversations.md"])],
    ids=lambda page: page.name,
)
def test_owl_accepts_every_command_in_the_examples(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text("utf-8"), re.DOTALL)

    examples = examples_in("\n".join(blocks))

    assert examples
    for example in examples:
        parse(example)


def test_the_sample_list_gives_the_jobs_that_the_page_says(owl):
    page = AUTOMATION.read_text("utf-8")
    sample, printed = re.search(r"```markdown\n(.*?)```.*?```text\n(.*?)```", page, re.S).groups()

    assert owl("import", "-", "--project", "api", "--dry-run", stdin=sample).out == printed
