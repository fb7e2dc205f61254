import json

from tests.support.cli import ASKS

LIST = "# Tonight\n\n- Fix the login\n    on Mondays\n- [x] Done already\n- Add a café\n"
ISSUES = [
    {"number": 12, "title": "Crash", "body": "Steps", "url": "https://example.invalid/issues/12"},
    {"number": 13, "title": "Slow", "body": "", "url": "https://example.invalid/issues/13"},
]


def import_(owl, text, *options, **expected):
    return owl("import", "-", "--project", "api", *options, stdin=text, **expected)


def test_a_list_becomes_jobs_in_its_order(closed, tmp_path):
    (tmp_path / "todo.md").write_bytes(LIST.replace("\n", "\r\n").encode("utf-16"))

    assert "Added 2 Jobs to api." in closed("import", "todo.md", "--project", "api").out

    prompts = [closed.job(job_id)["prompt"] for job_id in closed.queue()]
    assert prompts == ["Fix the login\non Mondays", "Add a café"]


def test_a_dry_run_shows_the_jobs_and_adds_none(owl):
    before = owl.stored()

    preview = import_(owl, LIST, "--dry-run")

    assert preview.words == "new Fix the login new Add a café Would add 2 Jobs to api."
    assert owl.stored() == before


def test_a_list_that_was_restyled_and_added_to_adds_only_what_is_new(owl):
    import_(owl, LIST)
    owl("jobs", "drop", 2)

    again = import_(owl, "1. add a  Café\n2. Fix the login\n\ton Mondays\n3. New one\n", "--json")

    jobs = json.loads(again.out)["jobs"]
    assert [(job["id"], job["new"]) for job in jobs] == [(2, False), (1, False), (3, True)]


def test_one_bad_task_adds_none_and_is_named_by_its_line(owl):
    before = owl.stored()

    refusal = import_(owl, f"- Fine\n\n- Too long\n  {'word ' * 220_000}\n- Fine too\n", status=1)

    assert "Standard input, line 3" in refusal.err
    assert "Nothing was added" in refusal.err
    assert owl.stored() == before


def test_an_issue_is_added_once_even_after_it_was_edited(owl):
    import_(owl, json.dumps(ISSUES[:1]), "--manual")

    again = import_(owl, json.dumps([{**ISSUES[0], "title": "Crash at start"}, ISSUES[1]]))

    assert "Added 1 Job to api; 1 had been added before." in again.out
    first = owl.job(1)
    assert first["prompt"] == "Crash\n\nSteps\n\nIssue #12: https://example.invalid/issues/12"
    assert first["manual"]


def test_having_no_open_issues_is_no_error_for_a_script(owl):
    assert import_(owl, "[]\n").out == "Added 0 Jobs to api.\n"


def test_lines_that_are_left_out_are_named_on_standard_error(owl):
    result = import_(owl, "Some thoughts on the week\n\n- Fix it\n- Fix it\n")

    assert "line 1: “Some thoughts on the week”" in result.err
    assert "line 4: “Fix it” repeats" in result.err
    assert owl.queue() == [1]


def test_a_rule_queues_a_job_from_its_template_until_it_is_removed(owl):
    template = "Answer #{id}, {title}, on {branch}: {reason}"
    rule = owl.json("rule", "add", "-p", "api", "--when", "Blocked", "--queue-run", template)
    assert f"1 api blocked {template}" in owl("rule", "list").words

    owl("start", owl.add("Migrate", "--manual", does=ASKS), "--wait", status=1)

    (made,) = owl.queue()
    assert owl.job(made)["prompt"] == "Answer #1, Migrate, on owl/1-migrate: Which database?"
    owl("rule", "remove", rule["id"])
    assert owl.json("rule", "list") == []


def test_a_routine_is_shown_in_words_with_its_next_three_times(owl):
    owl("routine", "add", "deps", "-p", "api", "--cron", "0 2 * * mon", "--prompt", "Update")

    listed = owl("routine", "list").words

    assert "At 02:00 on Monday" in listed
    assert listed.count("Mon ") == 3
    owl("routine", "remove", "DEPS")
    assert owl.json("routine", "list") == []
