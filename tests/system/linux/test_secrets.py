import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.system.paths import Paths
from owl_desktop.system.secrets import Secrets


def test_a_secret_is_kept_for_one_home_until_it_is_deleted(desktop, tmp_path):
    mine, other = (Secrets(Paths.under(tmp_path / name)) for name in ("mine", "other"))
    assert mine.problem() is None
    mine.set("work", "first")
    mine.set("work", "sécond")
    other.delete("work")
    assert (mine.get("work"), mine.get("play"), other.get("work")) == ("sécond", None, None)
    mine.delete("work")
    assert mine.get("work") is None


@pytest.mark.parametrize("has_bus", [False, True])
def test_with_no_keyring_the_logins_are_offered(request, tmp_path, has_bus):
    if has_bus:
        request.getfixturevalue("bare_desktop")
    secrets = Secrets(Paths.under(tmp_path))
    with pytest.raises(OwlError, match=r"no system keyring.*existing login") as refusal:
        secrets.set("work", "token")
    assert secrets.problem() == refusal.value.message
