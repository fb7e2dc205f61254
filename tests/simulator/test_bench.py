from random import Random

import pytest

from owl_desktop.simulator.bench import play
from owl_desktop.simulator.scenario import Order, Scenario, built_in_scenarios, read_job


def scenario(slots=1, order="first-ready", **jobs):
    read = tuple(read_job({"name": name, **fields}, ()) for name, fields in jobs.items())
    return Scenario(slots=slots, order=Order(order), jobs=read)


def timeline(*args, **jobs):
    return play(scenario(*args, **jobs)).timeline


def job(duration, attempts="", **fields):
    return {"duration": duration, "attempts": attempts, **fields}


def random_jobs(dice):
    def maybe(key, low, high):
        return {key: dice.randint(low, high)} if dice.random() < 0.4 else {}

    return {
        f"job{number}": job(
            dice.randint(1, 5),
            dice.choices(["ok", "error", "error", "error", "hang"], k=dice.randint(0, 3)),
            submit=dice.randint(0, 6),
            retries=dice.randint(0, 3),
            backoff=dice.choice(["fixed", "exponential"]),
            delay=dice.randint(0, 3),
            **maybe("timeout", 1, 6),
            **maybe("cancel", 0, 20),
        )
        for number in range(dice.randint(1, 6))
    }


def test_a_job_that_backs_off_lets_another_run():
    replay = play(scenario(a=job(2, "error", retries=1, delay=1), b=job(2)))
    assert (replay.timeline, replay.finished) == ({"a": "RRwqRRC", "b": "qqRRCCC"}, True)


@pytest.mark.parametrize("order", Order)
def test_one_slot_runs_jobs_in_the_order_of_their_submission(order):
    assert timeline(1, order, late=job(1, submit=2), first=job(3), second=job(1, submit=1)) == {
        "late": "wwqqRC",
        "first": "RRRCCC",
        "second": "wqqRCC",
    }


@pytest.mark.parametrize("order", Order)
def test_a_tie_goes_to_the_job_listed_first(order):
    assert timeline(1, order, z=job(2), a=job(1)) == {"z": "RRCC", "a": "qqRC"}


def test_in_first_ready_order_a_retry_ties_with_a_job_submitted_at_that_tick():
    retry, new = job(1, "error", retries=1, delay=1), job(1, submit=2)
    assert timeline(retry=retry, new=new) == {"retry": "RwRCC", "new": "wwqRC"}
    assert timeline(new=new, retry=retry) == {"new": "wwRCC", "retry": "RwqRC"}


def test_only_in_queue_order_does_a_retry_keep_its_place():
    jobs = {"a": job(2, "error", retries=1), "b": job(1, submit=1)}
    assert timeline(1, "queue", **jobs) == {"a": "RRRRCC", "b": "wqqqRC"}
    assert timeline(1, "first-ready", **jobs) == {"a": "RRqRRC", "b": "wqRCCC"}


def test_two_retries_give_three_attempts():
    assert timeline(a=job(1, "error error", retries=2, delay=1)) == {"a": "RwRwRC"}
    assert timeline(a=job(1, "error error error", retries=2, delay=1)) == {"a": "RwRwRF"}


@pytest.mark.parametrize(
    ("backoff", "letters"), [("fixed", "RwwRwwRwwRC"), ("exponential", "RwwRwwwwRwwwwwwwwRC")]
)
def test_fixed_and_exponential_waits(backoff, letters):
    assert timeline(a=job(1, "error " * 3, retries=3, delay=2, backoff=backoff)) == {"a": letters}


def test_an_attempt_as_long_as_its_timeout_succeeds_and_one_tick_longer_fails():
    assert timeline(2, exact=job(3, timeout=3), longer=job(4, timeout=3)) == {
        "exact": "RRRC",
        "longer": "RRRF",
    }


def test_a_hang_ends_only_by_its_timeout():
    assert timeline(a=job(1, "hang", timeout=3, retries=1, delay=1)) == {"a": "RRRwRC"}


def test_a_hang_with_no_timeout_holds_its_slot_for_all_120_ticks():
    replay = play(scenario(stuck=job(1, "hang"), starved=job(1)))
    assert (replay.timeline, replay.finished) == ({"stuck": "R" * 120, "starved": "q" * 120}, False)
    assert replay.summary == "Stopped at the limit of 120 ticks: 1 queued, 1 running."


@pytest.mark.parametrize(("duration", "finished"), [(119, True), (120, False)])
def test_the_last_tick_is_119(duration, finished):
    assert play(scenario(a=job(duration))).finished == finished


def test_the_bench_has_no_ttl_and_no_review_limit():
    assert timeline(a=job(1, "error " * 50, retries=50)) == {"a": "R" * 51 + "C"}
    assert play(scenario(**{f"job{number}": job(1) for number in range(50)})).finished


def test_cancelling_frees_the_slot_in_the_same_tick():
    assert timeline(a=job(9, cancel=2), b=job(1)) == {"a": "RRXX", "b": "qqRC"}


def test_a_job_can_be_cancelled_at_any_time_until_it_has_finished():
    assert timeline(
        ends_then=job(2, cancel=2),
        queued=job(1, cancel=1),
        not_submitted=job(1, submit=9, cancel=0),
        backing_off=job(1, "error", retries=1, delay=9, cancel=4),
    ) == {"ends_then": "RRCCC", "queued": "qXXXX", "not_submitted": "XXXXX", "backing_off": "qqRwX"}


def test_more_slots_never_beat_the_longest_job():
    jobs = {"a": job(2), "b": job(7), "c": job(3), "d": job(4)}
    ends = [play(scenario(slots, **jobs)).ticks - 1 for slots in (1, 2, 3, 4, 200)]
    assert ends == [16, 9, 7, 7, 7]


def test_any_scenario_fills_its_slots_and_gives_the_same_result_every_time():
    for seed in range(100):
        dice = Random(seed)
        played = scenario(dice.randint(1, 3), dice.choice(list(Order)), **random_jobs(dice))
        replay = play(played)
        assert play(played) == replay
        for letters in zip(*replay.timeline.values(), strict=True):
            wanted = letters.count("R") + letters.count("q")
            assert letters.count("R") == min(wanted, played.slots), seed


def test_every_event_has_a_sentence():
    replay = play(
        scenario(a=job(2, "hang error", timeout=2, retries=1, delay=1), b=job(5, cancel=4))
    )
    assert replay.events == [
        (0, "a starts."),
        (0, "b is ready, but no slot is free."),
        (2, "a times out after 2 ticks; retry 1 of 1 waits 1 tick, until tick 3."),
        (2, "b starts."),
        (3, "a is ready, but no slot is free."),
        (4, "b is cancelled, and frees its slot."),
        (4, "a starts attempt 2."),
        (6, "a ends in an error, and fails for good: it has no retries left."),
    ]


def test_the_built_in_scenarios_show_what_their_notes_say():
    played = {name: play(each).timeline for name, each in built_in_scenarios().items()}
    assert played["one-slot"]["lint"].index("R") == played["one-slot"]["test"].index("C")
    assert played["more-slots"]["test"] == "RRRRRRC"
    assert [letters[-1] for letters in played["retries"].values()] == ["C", "F", "C"]
    assert played["backoff"]["exponential"] == "RwwRwwwwRwwwwwwwwRC"
    assert [letters[5] for letters in played["timeout"].values()] == ["C", "F", "w"]
    assert played["hang"]["starved"] == "q" * 120
    assert [letters[-1] for letters in played["cancel"].values()] == ["X", "X", "C", "C"]
    assert played["first-ready"]["early"] == "RRwqqqqqRRC"
    assert played["queue"]["early"] == "RRwqqRRCCCC"
