"""A prompt that names a file which only the user's checkout has."""

import shlex

import pytest

from owl_desktop.core.prompt_paths import paths_in
from tests.support.repositories import commit, git, write


@pytest.mark.parametrize(
    ("prompt", "paths"),
    [
        ("Follow docs/plan.md.", ["docs/plan.md"]),
        ("See `a.py:12`, (b.py#L3) and [it](c.md)!", ["a.py", "b.py", "c.md"]),
        (
            'Read "my notes.txt", @Makefile and .env',
            ["notes.txt", "Makefile", ".env", "my notes.txt"],
        ),
        ("It's 3.5 times slower at https://example.invalid/a.md. Fix it.", []),
    ],
)
def test_the_words_that_may_be_paths(prompt, paths):
    assert paths_in(prompt) == paths


def test_adding_and_editing_warn_with_a_remedy_that_works(closed):
    cli, api = closed, closed.folder / "api"
    commit(api, {"src/app.py": ""})
    write(api, {"plan.md": "Steps", "src/new[1].py": "", "staged.py": "", ".env": ""})
    git(api, "add", "staged.py")
    cli("project", "set", "api", "--copy", ".env")
    prompt = (
        f"Follow plan.md and staged.py in src/app.py, with .env. Write new.py and {'x' * 300}.py"
    )

    said = cli("add", prompt, "--project", "api", "--json").err
    assert "will not see plan.md, staged.py, which are not committed on main" in " ".join(
        said.split()
    )

    assert cli("add", "Follow plan.md", "-p", "api", "--attach", api / "plan.md").err == ""

    cli(*shlex.split(said[said.index("owl project set") :])[1:])
    assert cli("add", prompt, "--project", "api").err == ""
    assert "src/new[1].py" in cli("jobs", "edit", 1, f"Finish {api}/src/new[1].py").err
