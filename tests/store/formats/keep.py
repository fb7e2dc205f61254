"""Writes the stored files of the newest format. README.md says when."""

import json
import shutil
from pathlib import Path

from owl_desktop.core.settings import Settings, shown_value, with_values
from owl_desktop.store.database import known_formats
from owl_desktop.store.settings_file import SettingsFile
from tests.store.sample import contents, write_sample

FORMATS = Path(__file__).parent

_SETTINGS = {
    "idle_after": "5m",
    "grace": "0s",
    "hours": "22:00-08:00",
    "require_power": "false",
    "keep_awake": "false",
    "back_at": "07:30",
    "morning_ceiling": "12.5%",
    "max_parallel": "3",
    "review_limit": "5",
    "min_free_disk": "500MB",
    "ttl": "4",
    "retries": "0",
    "backoff": "fixed",
    "retry_delay": "45s",
    "timeout": "1h30m",
    "stall": "20m",
    "check_timeout": "1h",
    "safety_pass": "1m",
    "keep_logs": "7d",
    "notify_command": 'cat >> "notices.jsonl"',
    "editor": "code --wait",
    "start_at_login": "true",
    "theme": "dark",
    "reduce_motion": "true",
}


def everything_in(folder):
    texts = SettingsFile(folder / "config.toml").read()
    settings = with_values(Settings(), texts)
    shown = {key: shown_value(settings, key) for key in texts}
    return {"settings": shown, **contents(folder / "owl.db")}


def keep(folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    write_sample(folder / "owl.db")
    (folder / "config.toml").write_text("# Every setting, and none at its default.\n")
    for key, text in _SETTINGS.items():
        SettingsFile(folder / "config.toml").write(key, text)
    # A line for each kind of thing.
    lines = [
        f"{json.dumps(key)}: {json.dumps(each)}" for key, each in everything_in(folder).items()
    ]
    (folder / "contents.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    keep(FORMATS / known_formats()[-1])
