import random
import shutil

import pytest

from owl_desktop.git.staging import stage_everything
from owl_desktop.git.status import read_status
from tests.support.repositories import commit, git, write

PATHS = ["a", "a/b", "a/b/c", "d", "d/*", "d/e", ":f", "é g", "ignored/kept", "ignored/new"]


def clear_the_way(top, path):
    place = top
    for name in path.split("/"):
        place /= name
        if place.is_symlink() or place.is_file():
            place.unlink()
    shutil.rmtree(place, ignore_errors=True)


def change(top, chance):
    path = chance.choice(PATHS)
    deed = chance.choice(["write", "write", "delete", "link", "add", "intend", "untrack"])
    if deed in ("write", "delete", "link"):
        clear_the_way(top, path)
    if deed == "write":
        write(top, {path: "x" * chance.randrange(100_000)})  # git always notices a new size
    elif deed == "link":
        (top / path).parent.mkdir(parents=True, exist_ok=True)
        (top / path).symlink_to("elsewhere")
    elif deed != "delete":
        words = {"add": ["add", "-f"], "intend": ["add", "-N"], "untrack": ["rm", "-r", "--cached"]}
        git(top, "--literal-pathspecs", *words[deed], "--", path, check=False)


@pytest.mark.parametrize("seed", range(8))
def test_it_stages_what_a_look_at_every_file_would(repo, seed):
    top, chance = repo.path, random.Random(seed)
    commit(top, dict.fromkeys(["a/b", "d/*", "d/e", ":f", "ignored/kept"], "first"))
    commit(top, {".gitignore": "ignored/\n"})
    for _ in range(10):
        for _ in range(chance.randrange(1, 5)):
            change(top, chance)
        before = (index := top / ".git/index").read_bytes()
        git(top, "add", "--all")
        wanted = git(top, "ls-files", "--stage")
        index.write_bytes(before)

        stage_everything(repo.git, read_status(repo.git))

        assert git(top, "ls-files", "--stage") == wanted
        git(top, "commit", "--allow-empty", "-m", "Next")
