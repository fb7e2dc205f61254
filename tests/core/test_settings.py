import pytest
from msgspec.structs import fields

from owl_desktop.core.errors import OwlError
from owl_desktop.core.jobs import Backoff, Policy
from owl_desktop.core.settings import SETTINGS, Settings, shown_value, with_values

# For each setting: its default, something that a person might type, and how that is then shown.
VALUES = {
    "idle_after": ("10m", "1 second", "1s"),
    "grace": ("15m", "0", "0s"),
    "hours": ("any time", "10pm-8am", "22:00-08:00"),
    "require_power": (True, "No", False),
    "keep_awake": (True, "off", False),
    "back_at": ("none", "7.30", "07:30"),
    "morning_ceiling": ("30%", "12.5", "12.5%"),
    "max_parallel": (1, "3", 3),
    "review_limit": (20, "1,000", 1000),
    "min_free_disk": ("2GB", "500 mb", "500MB"),
    "ttl": (10, "1", 1),
    "retries": (2, "0", 0),
    "backoff": ("exponential", "Fixed", "fixed"),
    "retry_delay": ("2m", "0s", "0s"),
    "timeout": ("4h", "90 min", "1h30m"),
    "stall": ("15m", "0.5h", "30m"),
    "check_timeout": ("30m", "1H", "1h"),
    "safety_pass": ("30s", "60s", "1m"),
    "keep_logs": ("30d", "2 weeks", "14d"),
    "editor": ("none", "code -n", "code -n"),
    "notify_command": ("none", "tee -a Log", "tee -a Log"),
    "start_at_login": (False, "yes", True),
    "theme": ("system", "DARK", "dark"),
    "reduce_motion": ("system", "True", "true"),
}


def test_every_setting_can_be_read_and_written():
    assert set(SETTINGS) == {field.name for field in fields(Settings)} == set(VALUES)


@pytest.mark.parametrize("key", VALUES)
def test_a_setting_takes_what_people_type_and_reads_back_what_it_shows(key):
    default, typed, shown = VALUES[key]
    changed = with_values(Settings(), {key: typed})
    assert (shown_value(Settings(), key), shown_value(changed, key)) == (default, shown)
    assert with_values(Settings(), {key: str(shown)}) == changed
    assert with_values(changed, {key: str(default)}) == Settings()


def test_a_name_may_have_any_case_and_hyphens():
    assert with_values(Settings(), {" Idle-After ": "5m"}).idle_after == 300


def test_an_unknown_setting_is_refused_with_the_nearest_name():
    with pytest.raises(OwlError, match="Did you mean “idle_after”"):
        with_values(Settings(), {"idle_afer": "5m"})


@pytest.mark.parametrize(
    ("key", "text", "advice"),
    [
        ("idle_after", "0s", "the least is 1s"),
        ("max_parallel", "0", "from 1 to 64"),
        ("ttl", "1001", "from 1 to 1,000"),
        ("morning_ceiling", "101%", "from 0 to 100"),
        ("backoff", "linear", "fixed, exponential"),
        ("hours", "22:00", "22:00-08:00"),
    ],
)
def test_a_bad_value_is_refused_by_its_key(key, text, advice):
    with pytest.raises(OwlError, match=f"^{key}: .*{advice}") as error:
        with_values(Settings(), {key: text})
    assert error.value.field == key


def test_a_new_job_takes_its_policy_from_the_settings():
    texts = {"retries": "5", "backoff": "fixed", "retry_delay": "1s", "timeout": "1m"}
    expected = Policy(retries=5, backoff=Backoff.FIXED, retry_delay=1, timeout=60)
    assert with_values(Settings(), texts).policy == expected
