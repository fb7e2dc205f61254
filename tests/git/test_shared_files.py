import pytest

from owl_desktop.git import shared_files
from owl_desktop.git.repo import Repo
from owl_desktop.git.runner import git_at
from owl_desktop.git.shared_files import SharedFiles
from tests.support.repositories import make_repository


class Killed(BaseException):
    pass


@pytest.mark.parametrize("first_to_go", ["config", "hooks/pre-commit"])
def test_a_crash_while_the_copy_is_deleted_leaves_the_users_hooks(
    tmp_path, monkeypatch, first_to_go
):
    folder = make_repository(tmp_path / "api")
    hook = folder / ".git/hooks/pre-commit"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\n")

    def shared():
        return SharedFiles(Repo(git_at(folder)), tmp_path / "logs", lambda _: False)

    def die_midway(copy):
        if copy.exists():
            (copy / first_to_go).unlink()
            raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(shared_files, "delete_folder", die_midway)
        with pytest.raises(Killed), shared().watching():
            pass
    shared().put_back()

    assert hook.read_text() == "#!/bin/sh\n"
