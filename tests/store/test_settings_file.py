import os

import pytest

from owl_desktop.control.app import GetSetting, GetStatus, SetSetting
from owl_desktop.core.errors import OwlError
from owl_desktop.service.client import Client
from owl_desktop.store.settings_file import SettingsFile
from owl_desktop.system.paths import Paths


@pytest.fixture
def path(tmp_path):
    return tmp_path / "config.toml"


def test_a_change_keeps_comments_order_and_spelling(path):
    path.write_text('# Mine\nIdle-After = "5m"  # short\n\nttl = 3\n')
    SettingsFile(path).write("idle_after", "90 min")
    SettingsFile(path).write("require_power", "no")
    assert path.read_text() == (
        '# Mine\nIdle-After = "1h30m"  # short\n\nttl = 3\nrequire_power = false\n'
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_it_is_read_and_changed_however_an_editor_saved_it(path, encoding):
    path.write_bytes('# née\r\nttl = 3\r\ngrace = "1m"'.encode(encoding))
    SettingsFile(path).write("retries", "0")
    assert SettingsFile(path).read() == {"ttl": "3", "grace": "1m", "retries": "0"}
    assert "# née" in path.read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('idle_aftr = "5m"', "no setting named “idle_aftr”. Did you mean “idle_after”?"),
        ("ttl = 3\nidle_after = 5m", "line 2"),
        ('idle_after = "soon"', "idle_after: “soon”"),
        ("ttl = 1001", "1,000"),
        ("ttl = " + "9" * 5000, "config.toml"),
        ("ttl = " + "[" * 5000, "config.toml"),
        ("[owl]\nttl = 3", "“owl” is a table"),
        ("ttl = 3\nTTL = 4", "“ttl” and “TTL” are the same setting"),
    ],
    ids=lambda text: text[:20],
)
def test_a_broken_file_is_explained_and_never_overwritten(path, text, complaint):
    path.write_text(text)
    for use in (SettingsFile(path).read, lambda: SettingsFile(path).write("grace", "1m")):
        with pytest.raises(OwlError) as raised:
            use()
        assert complaint in raised.value.message
        assert str(path) in raised.value.message
    assert path.read_text() == text


def test_setting_the_one_wrong_value_mends_the_file(path):
    path.write_text('ttl = "many"\n')
    SettingsFile(path).write("ttl", "4")
    assert SettingsFile(path).read() == {"ttl": "4"}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes, and links need a privilege")
def test_a_link_into_the_users_dotfiles_stays_a_link_with_its_mode(path, tmp_path):
    target = tmp_path / "dotfile"
    target.touch(mode=0o600)
    path.symlink_to(target)
    SettingsFile(path).write("ttl", "4")
    assert path.is_symlink()
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("ttl = 4\n", 0o600)


def test_each_change_is_noticed_once(path):
    file = SettingsFile(path)
    for change in (lambda: None, lambda: path.write_text("ttl = 3"), path.unlink):
        change()
        assert [file.has_changed(), file.has_changed()] == [True, False]


def test_the_last_good_settings_stay_in_force_even_across_restarts(path, tmp_path):
    owl = Client(Paths.under(tmp_path))  # each command is a start of its own
    owl.send(SetSetting("ttl", "4"))
    path.write_text("ttl = 5\ngrace =")
    assert owl.send(GetSetting("ttl")).value == 4
    (problem,) = owl.send(GetStatus()).problems
    assert "The last good settings are in force" in problem
    path.write_text("ttl = 5")
    assert owl.send(GetSetting("ttl")).value == 5
    assert owl.send(GetStatus()).problems == ()


def test_an_unknown_setting_is_refused_with_the_nearest_name(path, tmp_path):
    with pytest.raises(OwlError, match="Did you mean “max_parallel”"):
        Client(Paths.under(tmp_path)).send(SetSetting("max_paralel", "2"))
    assert not path.exists()
