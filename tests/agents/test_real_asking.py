"""`owl goodnight --ask` with both real programs, from the question to the first Run's prompt."""

import pytest

from tests.support.agents import PROGRAMS, TOOLS, MockedAgent
from tests.support.mock_api import Create, Say, answer_steps
from tests.support.owl_process import Owl
from tests.support.repositories import make_repository

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("tool", TOOLS)
def test_the_answer_is_in_the_first_runs_prompt(tool, tmp_path, fresh_home):
    with MockedAgent(tool, fresh_home) as agent, Owl(tmp_path / "owl") as owl:
        owl.start_app("--headless")
        owl.set(require_power="false", min_free_disk="0")
        env = [f"--env={name}={value}" for name, value in agent.env.items()]
        owl.run("account", "add", "work", "--driver", tool, "--program", PROGRAMS[tool], *env)
        owl.run("project", "add", make_repository(tmp_path / "api"), "--check", "true")
        owl.run("add", "Store the users", "--project", "api")
        owl.run("account", "check", "work")
        agent.api.play(*answer_steps(tool, {"questions": [{"text": "Which database?"}]}))

        said = owl.run("goodnight", "--ask", stdin="Postgres 16\n", status=None)

        assert "Which database?" in said.stderr
        assert "Signed in. At 12% of five hours" in said.stdout
        assert "Store the users" in agent.api.requests[-1].text
        assert (owl.job(1).ttl, owl.job(1).runs) == (10, ())
        before = len(agent.api.requests)
        owl.run("goodnight", "--ask", status=None)
        assert len(agent.api.requests) == before

        agent.api.play(Create("users.sql", "-- users"), Say())
        owl.run("start", 1, "--wait")
        assert "Question: Which database?\\nAnswer: Postgres 16" in agent.api.requests[before].text
