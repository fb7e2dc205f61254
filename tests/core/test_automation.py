import pytest

from owl_desktop.core.automation import check_template, describe_cron, fill_template, parse_cron
from owl_desktop.core.errors import OwlError
from owl_desktop.core.work import Workspace
from tests.support.worlds import NOW, ZONE, job

FINISHED = job(
    7,
    title="Fix {id}",
    detail="It asked",
    workspace=Workspace(branch="owl/7-fix", path="", refs="", base="main"),
)


@pytest.mark.parametrize(
    ("template", "prompt"),
    [
        ("Review #{id} on {branch}: {reason}", "Review #7 on owl/7-fix: It asked"),
        ("{title}", "Fix {id}"),
        ("Keep {{id}} and {{name}}", "Keep {id} and {name}"),
        ('Send {"id": 1} from f() {}', 'Send {"id": 1} from f() {}'),
    ],
)
def test_a_rules_prompt_gets_its_jobs_facts_and_keeps_all_else(template, prompt):
    check_template(template)
    assert fill_template(template, FINISHED) == prompt


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("One\nSee {titel}", "line 2, column 5: {titel} is not one of {id}, {title}"),
        ("See {branch", "line 1, column 5: “{branch” has no closing brace"),
    ],
)
def test_a_bad_placeholder_is_refused_with_its_place(template, message):
    with pytest.raises(OwlError) as error:
        check_template(template)
    assert message in error.value.message


@pytest.mark.parametrize(
    ("text", "cron"), [(" 0  2 * * MON ", "0 2 * * MON"), ("@Daily", "0 0 * * *")]
)
def test_a_schedule_is_kept_as_five_fields(text, cron):
    assert parse_cron(text, NOW, ZONE) == cron


@pytest.mark.parametrize(
    "text", ["", "0 2 * *", "0 0 2 * * *", "61 * * * *", "0 0 30 2 *", "@reboot"]
)
def test_a_schedule_that_cannot_fire_is_refused(text):
    with pytest.raises(OwlError, match="day of month") as error:
        parse_cron(text, NOW, ZONE)
    assert error.value.field == "cron"


def test_a_schedule_is_put_into_words():
    assert describe_cron("0 2 * * mon") == "At 02:00 on Monday"
