import pytest
from platformdirs import PlatformDirs

from owl_desktop.system.paths import Paths


@pytest.mark.parametrize("value", [None, "", " ", "relative", "{tmp_path}/{kind}/"])
def test_the_folders_are_those_that_platformdirs_names(monkeypatch, tmp_path, value):
    for kind in ("CONFIG", "DATA", "STATE") if value is not None else ():
        monkeypatch.setenv(f"XDG_{kind}_HOME", value.format(tmp_path=tmp_path, kind=kind))
    folders = PlatformDirs("owl")
    expected = folders.user_config_path, folders.user_data_path, folders.user_log_path
    assert Paths.current() == expected
