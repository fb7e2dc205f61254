from tests.cli.test_remedies import commands_in
from tests.support.repositories import git


def codes(evening, level):
    return [each["code"] for each in evening["findings"] if each["level"] == level]


def test_a_red_base_is_named_with_its_output_and_a_mended_one_is_checked_once(owl, tmp_path):
    count = tmp_path / "count"
    check = f"echo >> {count}; echo 'b.txt is <missing>'; test -f b.txt"
    owl("project", "set", "api", "--check", check)
    job_id = owl.add("Work")

    result = owl("goodnight", status=1)
    assert result.out.startswith("If you leave")
    assert result.words.index("Running, and not paused") < result.words.index("The checks fail")
    assert "│ b.txt is <missing>" in result.out
    assert "only if you mend the problems" in result.words
    assert "1 problem would cost Jobs their night" in result.err

    (tmp_path / "api" / "b.txt").touch()
    git(tmp_path / "api", "add", "b.txt")
    git(tmp_path / "api", "commit", "-m", "Mend")
    assert "1 check passed on" in owl("goodnight").words
    count.unlink()
    assert "base" in codes(owl.json("goodnight"), "ok")
    assert not count.exists()
    job = owl.job(job_id)
    assert (job["ttl"], job["runs"]) == (10, [])


def test_a_file_that_an_agent_will_not_see_is_named_until_it_is_committed(owl, tmp_path):
    first = owl.add("Follow plan.md")
    owl.add("Write other.md")
    owl.add("Go on with plan.md", "--after", first)
    (tmp_path / "api" / "plan.md").touch()

    [point] = [each for each in owl.json("goodnight")["findings"] if each["code"] == "unseen_files"]
    assert (point["level"], point["jobs"]) == ("warning", [first])
    assert "will not see plan.md" in point["text"]

    git(tmp_path / "api", "add", "plan.md")
    git(tmp_path / "api", "commit", "-m", "Plan")
    assert "unseen_files" not in codes(owl.json("goodnight"), "warning")


def test_failing_setup_and_a_missing_base_have_fixes_that_work(owl, tmp_path):
    git(tmp_path / "api", "branch", "topic")
    owl("project", "set", "api", "--setup", "exit 3")
    owl.add("Work")
    owl.add("More", "--base", "topic")
    git(tmp_path / "api", "branch", "-D", "topic")
    owl("account", "add", "lost", "--driver", "claude", "--program", "/no/such/program")
    owl.add_project("web", "--account", "lost")
    lost = owl.add("Elsewhere", project="web")

    offered = [each[1:] for each in commands_in(owl("goodnight", status=1).out)]

    assert ["account", "set", "lost", "--program", "PATH"] in offered
    owl("jobs", "drop", lost)
    values = {"COMMAND": "true", "BRANCH": "main"}
    for command in offered:
        if command[-1] in values and "web" not in command:
            owl(*command[:-1], values[command[-1]])
    assert codes(owl.json("goodnight"), "problem") == []


def test_with_the_app_closed_it_says_so_and_still_checks_the_base(closed, process):
    closed("project", "set", "api", "--check", "false")
    closed.add("Work")

    evening = process.json("goodnight", status=1)

    assert {"app_stopped", "base_fails"} <= set(codes(evening, "problem"))


def test_an_empty_queue_is_no_problem(closed):
    assert closed("goodnight").out == "Nothing is queued, so there is nothing to forecast.\n"


def test_raising_the_global_cap_names_the_caps_that_still_bind(closed):
    said = closed("config", "set", "max_parallel", "3")
    assert "Lower caps still apply to Project api (1), Account local (1)." in said.words
    for _ in range(2):
        closed(*commands_in(said.out)[0][1:])
        said = closed("config", "set", "max_parallel", "3")
    assert said.out == "max_parallel is now 3.\n"
