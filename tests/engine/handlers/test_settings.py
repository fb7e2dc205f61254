from owl_desktop.control.app import SetSetting
from tests.support.night import AtOnce


def test_the_file_is_written_off_the_scheduler_thread_in_the_order_asked(night, monkeypatch):
    waiting, answers = [], []
    monkeypatch.setattr(AtOnce, "submit", lambda _, work: waiting.append(work))
    before = night.paths.config_file.read_text()

    for ttl in ("3", "4"):
        night.scheduler.submit(SetSetting("ttl", ttl), answers.append, f"set-{ttl}")
    night.settle()

    assert (night.paths.config_file.read_text(), answers) == (before, [])
    while waiting:
        waiting.pop()()
        night.settle()
    assert [answer.value for answer in answers] == [3, 4]
    assert night.snapshot.world.settings.ttl == 4
