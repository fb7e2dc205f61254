"""What the command says about sandboxed checks."""

from tests.support.sandboxing import use_bubblewrap_refusing


def test_try_says_that_the_checks_ran_in_the_sandbox(closed):
    assert "sandbox" not in closed("project", "try", "api").out
    closed("project", "set", "api", "--sandbox-checks")

    assert "The checks ran in the sandbox." in closed("project", "try", "api").out


def test_a_sandbox_that_cannot_start_is_refused(closed, tmp_path, monkeypatch):
    use_bubblewrap_refusing("--unshare-user", tmp_path / "broken", monkeypatch)

    refusal = closed("project", "set", "api", "--sandbox-checks", status=1)

    assert "Cannot do --unshare-user" in refusal.err
    assert closed.json("project", "show", "api")["sandbox_checks"] is False


def test_a_sandbox_that_breaks_later_holds_the_project(closed, tmp_path, monkeypatch):
    closed("project", "set", "api", "--sandbox-checks")
    broken = use_bubblewrap_refusing("--unshare-user", tmp_path / "broken", monkeypatch)

    assert "--no-sandbox-checks" in closed("doctor", status=1).out
    assert "Cannot do --unshare-user" in closed("project", "try", "api", status=1).err
    broken.unlink()
    assert "The sandbox starts." in closed("doctor", status=None).out
