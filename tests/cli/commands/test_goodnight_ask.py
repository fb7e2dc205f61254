import json
import shlex

import pytest

from tests.support.repositories import git


def question(text):
    return f"echo {shlex.quote(json.dumps({'owl': 'question', 'text': text}))}"


@pytest.fixture
def agent(tmp_path):
    """Sets what the Agent does when it is to ask. At work, it saves its prompt."""

    def make(cli, *lines):
        asking = "\n".join([f"echo $OWL_JOB_ID >> {tmp_path}/asked", *lines])
        script = f'if [ "$OWL_ROLE" = ask ]; then\n{asking}\nelse cat > {tmp_path}/prompt; fi'
        (tmp_path / "agent.sh").write_text(script)
        cli("account", "set", "local", "--command", f"sh {tmp_path}/agent.sh")

    return make


def test_an_answer_is_in_the_first_prompt_and_a_job_is_asked_once(owl, agent, tmp_path):
    scribble = "test -f a.txt && echo x > a.txt; git branch stray"
    agent(owl, scribble, question("Which database?"), question("Which port, @a.txt?"))
    job_id = owl.add("Store the users")

    result = owl("goodnight", "--ask", stdin="\ufeffPostgres 16\r\n\r\n".encode("utf-16-le"))

    assert "Which database?" in result.err
    assert "no question is open" in result.words
    assert git(tmp_path / "api", "status", "--short") == ""
    assert "stray" not in git(tmp_path / "api", "branch")
    job = owl.job(job_id)
    assert (job["ttl"], job["runs"], len(job["notes"])) == (10, [], 1)
    assert "Which" not in owl("goodnight", "--ask").err
    assert (tmp_path / "asked").read_text().split() == ["1"]

    owl("jobs", "edit", job_id, "Store the orders")
    owl("goodnight", "--ask", stdin="\n5432\n")
    assert (tmp_path / "asked").read_text().split() == ["1", "1"]
    owl("start", job_id, "--wait")
    prompt = (tmp_path / "prompt").read_text()
    assert "Question: Which database?\nAnswer: Postgres 16" in prompt
    assert "Answer: 5432" in prompt
    assert "@a.txt" not in prompt


def test_with_the_app_closed_and_no_input_a_question_stays_open(closed, process, agent, tmp_path):
    agent(closed, question("Which database?"))
    job_id = closed.add("Store the users")

    evening = process.json("goodnight", "--ask", status=1)

    assert [each["text"] for each in evening["questions"]] == ["Which database?"]
    assert "owl goodnight --ask" in closed("goodnight", status=1).out
    closed("goodnight", "--ask", stdin="SQLite\n", status=1)
    assert closed.job(job_id)["notes"] == ["Question: Which database?\nAnswer: SQLite"]
    assert (tmp_path / "asked").read_text().split() == ["1"]


@pytest.mark.parametrize("does", ["exit 3", "echo Looks fine.", question(7)])
def test_a_reading_that_gave_no_answer_is_not_green(owl, agent, does):
    agent(owl, does)
    owl.add("Store the users")

    [point] = [p for p in owl.json("goodnight", "--ask")["findings"] if p["code"] == "asking"]

    assert (point["level"], point["jobs"]) == ("warning", [1])
    assert owl.job(1)["failures"] == 0
