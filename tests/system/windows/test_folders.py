"""Private, deep and well-named folders."""

import ctypes
import os
import stat
from ctypes import byref
from ctypes.wintypes import DWORD, LPWSTR

from owl_desktop.system.folders import delete_folder, is_own_folder, long_path
from owl_desktop.system.paths import Paths
from owl_desktop.system.windows.security import user_of

DACL = 4


def access_rules(folder):
    security, size, text = ctypes.create_string_buffer(4096), DWORD(), LPWSTR()
    advapi32 = ctypes.windll.advapi32
    assert advapi32.GetFileSecurityW(str(folder), DACL, security, len(security), byref(size))
    as_text = advapi32.ConvertSecurityDescriptorToStringSecurityDescriptorW
    assert as_text(security, 1, DACL, byref(text), None)
    return text.value


def test_owls_folders_name_the_user_and_no_one_else(tmp_path):
    paths = Paths.under(tmp_path / "new" / "owl")
    paths.create()
    paths.create()

    rules = access_rules(paths.data).split("(")[1:]
    trustees = {rule.rstrip(")").rpartition(";")[2] for rule in rules} - {"SY", "BA"}
    assert trustees in ({user_of(os.getpid())}, {"LA"})  # the built-in administrator's short name
    assert is_own_folder(paths.data)


def test_a_deep_folder_with_a_read_only_file_is_deleted(tmp_path):
    deep = long_path(tmp_path.joinpath(*["node_modules", "a-package-with-a-long-name"] * 12))
    deep.mkdir(parents=True)
    (deep / "index.js").touch()
    (deep / "index.js").chmod(stat.S_IREAD)

    delete_folder(tmp_path / "node_modules")

    assert not list(tmp_path.iterdir())


def test_with_a_space_in_the_users_name_worktrees_go_to_program_data(tmp_path, monkeypatch):
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "Ann Lee"))
    monkeypatch.setenv("PROGRAMDATA", str(tmp_path / "ProgramData"))

    assert Paths.under(tmp_path / "Ann Lee/owl").work.parent == tmp_path / "ProgramData"
