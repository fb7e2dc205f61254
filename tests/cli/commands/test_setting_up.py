import pytest

from tests.support.repositories import commit, make_repository


def test_every_option_of_a_project_is_kept_and_shown(owl, fresh_home):
    make_repository(fresh_home / "code" / "site", branch="trunk")

    owl(
        *("project", "add", "~/code/site/", "--account", "LOCAL", "--name", "web"),
        *("--base", "trunk", "--check", "make lint", "--check", "make test", "--setup", "npm ci"),
        *("--copy", ".env", "--env", "MODE=a=b", "--max-parallel", "2", "--no-sandbox"),
        *("--allow-host", "example.invalid", "--allow-write", "~/cache", "--allow", "docker"),
    )

    expected = {
        "path": str(fresh_home / "code" / "site"),
        "account": "local",
        "base": "trunk",
        "checks": ["make lint", "make test"],
        "setup": ["npm ci"],
        "copy": [".env"],
        "env": {"MODE": "a=b"},
        "max_parallel": 2,
        "sandbox": False,
        "allow_hosts": ["example.invalid"],
        "allow_commands": ["docker"],
        "allow_write": [str(fresh_home / "cache")],
    }
    project = owl.json("project", "show", "Web")
    assert {key: project[key] for key in expected} == expected
    assert "Checks make lint make test" in owl("project", "show", "web").words
    assert "web local trunk 2" in owl("project", "list").words


def test_setting_a_list_replaces_it_but_setting_a_variable_keeps_the_others(owl):
    owl("project", "set", "api", "--env", "A=1", "--env", "B=2", "--setup", "make")

    project = owl.json(
        *("project", "set", "api", "--check", "true", "--env", "C=3"),
        *("--unset-env", "A", "--clear", "setup"),
    )

    assert (project["checks"], project["setup"]) == (["true"], [])
    assert project["env"] == {"B": "2", "C": "3"}


@pytest.mark.parametrize("name", ["check", "setup", "copy", "allow-host", "allow-write", "allow"])
def test_an_unset_shell_variable_empties_no_list_but_clear_does(closed, name):
    closed("project", "set", "api", f"--{name}", "kept")
    before = closed.stored()

    for values in ([""], [" \t"], ["other", ""]):
        flags = [f"--{name}={value}" for value in values]
        assert f"--clear {name}" in closed("project", "set", "api", *flags, status=1).err

    assert closed.stored() == before
    assert "kept" not in closed("project", "set", "api", "--clear", name, "--json").out


def test_a_new_project_refuses_an_empty_check_and_takes_no_empty_path_for_here(closed, tmp_path):
    web = make_repository(tmp_path / "web")

    assert "--check is empty" in closed("project", "add", web, "--check", "", status=1).err

    added = closed.json("project", "add", web, "--setup", "", "--allow-write", "")
    assert (added["setup"], added["allow_write"]) == ([], [])
    assert closed.json("project", "set", "web", "--path", "")["path"] == str(web)


@pytest.fixture
def monorepo(tmp_path):
    top = make_repository(tmp_path / "mono", {"apps/web/Makefile": "test:", "apps/cli/a.go": ""})
    (top / "out").symlink_to(tmp_path)
    commit(top, {"b.txt": ""})
    (top / "untracked").mkdir()
    return top


def test_each_folder_of_a_monorepo_can_be_a_project_named_after_it(closed, monorepo):
    for folder in ("./apps/web/", "apps/cli"):
        closed("project", "add", monorepo, "--in", folder)

    web = closed.json("project", "show", "web")
    assert (web["path"], web["folder"]) == (str(monorepo), "apps/web")
    assert "Starts in apps/cli" in closed("project", "show", "cli").words
    assert "already" in closed("project", "add", monorepo, "--in", "apps/web", status=1).err


def test_a_job_goes_to_the_project_of_the_package_that_you_are_in(closed, monorepo, monkeypatch):
    closed("project", "add", monorepo, "--in", "apps/web")
    monkeypatch.chdir(monorepo / "apps/cli")
    assert closed.json("add", "The only one")["project"] == "web"

    closed("project", "add", monorepo, "--in", "apps/cli")
    assert closed.json("add", "The nearest")["project"] == "cli"
    monkeypatch.chdir(monorepo)
    assert "Say which Project" in closed("add", "Either", status=1).err


def test_a_folder_to_start_in_must_be_committed_and_within_the_repository(closed, monorepo):
    closed("project", "add", monorepo, "--in", "apps/web")
    outside = (monorepo / "apps/cli", "../api", "apps/../..", "~/code")
    refusals = dict.fromkeys(outside, "outside the repository")
    refusals |= dict.fromkeys(("apps/wbe", "untracked", "out", "b.txt"), "has no folder")

    for folder, words in refusals.items():
        assert words in closed("project", "set", "web", "--in", folder, status=1).err

    assert "has no folder" in closed("project", "set", "web", "--path", "api", status=1).err


def test_from_within_a_package_its_folder_is_offered_but_not_assumed(closed, monorepo, monkeypatch):
    monkeypatch.chdir(monorepo / "apps/web")

    assert f"{monorepo} --in apps/web --check 'make test'" in closed("project", "suggest").out
    assert "set mono --in apps/web" in closed("project", "add", ".", "--check", "true").out
    assert closed.json("project", "show", "mono")["folder"] == ""


def test_a_project_without_checks_is_offered_those_that_its_files_suggest(owl, tmp_path):
    make_repository(tmp_path / "web", {"Makefile": "test:\n\ttrue\n"})

    assert "--check 'make test'" in owl("project", "suggest", "web").out
    assert "owl project set web --check 'make test'" in owl("project", "add", "web").out
    assert owl.json("project", "show", "web")["checks"] == []


def test_trying_a_project_exits_1_with_the_output_of_what_failed(owl):
    assert "Everything passed" in owl("project", "try", "api").out
    owl("project", "set", "api", "--check", "echo no module $((6 * 7)); false")

    assert "no module 42" in owl("project", "try", "api", status=1).out


def test_trying_a_project_says_whether_owl_can_read_its_tests(owl):
    report = '<testsuite><testcase name="a"/><testcase name="b"/></testsuite>'
    owl("project", "set", "api", "--check", f"echo '{report}' > report.xml")
    assert "No check reported its tests" in owl("project", "try", "api").out

    owl("project", "set", "api", "--junit", "report.xml")
    assert "Owl read the results of 2 tests." in owl("project", "try", "api").out
    assert [step["tests"] for step in owl.json("project", "try", "api")["steps"]] == [2]


def test_an_account_is_changed_renamed_and_removed_once_nothing_uses_it(owl):
    account = owl.json(
        *("account", "set", "local", "--name", "mine", "--five-hour", "60%"),
        *("--weekly", "50", "--daily-usd", "$5", "--max-parallel", "2"),
    )

    kept = ("name", "five_hour", "weekly", "daily_usd", "max_parallel")
    assert [account[key] for key in kept] == ["mine", 60, 50, 5, 2]
    assert "$0.00 of $5.00" in owl("account", "show", "mine").words
    assert owl.json("account", "set", "mine", "--clear", "daily-usd")["daily_usd"] is None
    owl("project", "remove", "api")
    owl("account", "remove", "mine")
    assert owl.json("account", "list") == []


def test_a_token_with_no_keyring_is_refused_and_not_repeated(owl):
    line = ("account", "add", "paid", "--driver", "command", "--command", "true", "--token-stdin")

    refusal = owl(*line, stdin="made-up-token\n", status=1)

    assert "keyring" in refusal.err
    assert "made-up-token" not in refusal.err + str(owl.stored())


def test_checking_an_account_whose_program_is_missing_exits_1(owl):
    owl("account", "check", "local")
    owl("account", "set", "local", "--command", "no-such-agent --yes")

    assert "no-such-agent" in owl("account", "check", "local", status=1).err


def test_a_setting_takes_what_people_type_and_effect_at_once(owl):
    assert owl("config", "set", "Idle-After", "1 h 30 min").out == "idle_after is now 1h30m.\n"
    owl("config", "set", "ttl", "3")

    assert owl.job(owl.add("Next"))["ttl"] == 3
    assert "ttl 3 *" in owl("config", "list").words
    assert owl.json("config", "get", "ttl")["value"] == 3
    assert owl("config", "path").out == f"{owl.paths.config_file}\n"


def test_doctor_exits_1_and_names_the_problem(closed, tmp_path):
    (tmp_path / "api").rename(tmp_path / "moved")

    result = closed("doctor", status=1)

    assert "ok git" in result.words
    assert "problem Project api" in result.words
    assert "Project api" in result.err


def test_gc_says_when_there_is_nothing_to_remove(closed):
    assert closed("gc").out == "There was nothing to remove.\n"
