import pytest

from owl_desktop.core.errors import OwlError
from owl_desktop.simulator.scenario import MAX_SCENARIO_BYTES, BenchJob, Scenario, parse_scenario

JOB = '[[job]]\nname = "a"\nduration = 2\n'
ONE_JOB = f"slots = 1\n{JOB}"


def parse(text, encoding="utf-8"):
    return parse_scenario(text.encode(encoding), "night.toml")


def jobs(count):
    return "slots = 1\n" + "".join(JOB.replace('"a"', f'"a{n}"') for n in range(count))


def test_only_slots_a_name_and_a_duration_are_needed():
    (job,) = parse(ONE_JOB).jobs
    assert parse(ONE_JOB).order == "first-ready"
    assert (job.submit, job.attempts, job.retries, job.delay) == (0, (), 0, 0)
    assert (job.backoff, job.timeout, job.cancel) == ("fixed", None, None)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_file_from_windows_is_read(encoding):
    assert parse(ONE_JOB.replace("\n", "\r\n"), encoding) == parse(ONE_JOB)


def test_a_scenario_copied_from_a_web_page_is_read():
    assert parse(f"```toml\n{ONE_JOB}```\n".replace(" ", "\u00a0")) == parse(ONE_JOB)


def test_harmless_differences_of_spelling_are_accepted():
    text = """
        Slots = "2"
        order = "First_Ready"
        job = [{ name = "a", duration = 3.0, attempts = "Error, ok" }]
    """
    job = BenchJob(name="a", duration=3, attempts=("error", "ok"))
    assert parse(text) == Scenario(slots=2, jobs=(job,))


def test_200_jobs_are_allowed():
    assert len(parse(jobs(200)).jobs) == 200


@pytest.mark.parametrize(
    ("text", "field", "message"),
    [
        (JOB, "slots", "slots: It is missing. Add slots = 1."),
        (f"slots = 0\n{JOB}", "slots", "slots: “0” is not a whole number from 1"),
        (f"slots = true\n{JOB}", "slots", "slots: “true” is not a whole number"),
        (f"slots = inf\n{JOB}", "slots", "slots: “inf” is not a whole number"),
        (f"{JOB}slots = 1", "slots", "slots: It is missing"),
        (f"{ONE_JOB}order = 'queue'", "order", "order: It belongs above the first [[job]]"),
        (
            f"order = 'random'\n{ONE_JOB}",
            "order",
            "order: “random” is not one of: first-ready, queue",
        ),
        (f"{ONE_JOB}delay = -1", "delay", "job 1 (“a”): delay: “-1” is not a whole number from 0"),
        (f"{ONE_JOB}submit = 1.5", "submit", "submit: “1.5” is not a whole number"),
        (f"{ONE_JOB}timeout = 0", "timeout", "timeout: “0” is not a whole number from 1"),
        (ONE_JOB.replace("2", "0"), "duration", "duration: “0” is not a whole number from 1"),
        (ONE_JOB.replace("duration = 2", ""), "duration", "duration: It is missing"),
        (f"{ONE_JOB}Duration = 3", "duration", "duration: It is given twice"),
        (
            f"{ONE_JOB}attempts = ['crash']",
            "attempts",
            "attempts: “crash” is not one of: ok, error",
        ),
        (f"{ONE_JOB}attempts = 3", "attempts", "attempts: “3” is not a list"),
        (ONE_JOB + JOB, "name", "job 2 (“a”): name: Another job is already named “a”"),
        (ONE_JOB.replace('"a"', '" "'), "name", "name: It must have from 1 to 64 characters"),
        (ONE_JOB.replace('"a"', "7"), "name", "name: “7” is not text"),
        (f"{ONE_JOB}retrys = 1", "retrys", "no key named “retrys”. Did you mean “retries”?"),
        (f"speed = 1\n{ONE_JOB}", "speed", "no key named “speed”"),
        ("slots = 1", "job", "job: It is missing"),
        (ONE_JOB.replace("[[job]]", "[job]"), "job", "in double brackets"),
        (jobs(201), "job", "job: A scenario has from 1 to 200 jobs, and this has 201"),
        ("slots = 1\n[[job]\n", None, "is not valid TOML: Expected ']]'"),
        ("slots = " + "[" * 5000, None, "is not valid TOML"),
        ("slots = 1\0", None, "is not a text file"),
        ("#" * (MAX_SCENARIO_BYTES + 1), None, "is over 1 MiB"),
    ],
    ids=lambda value: str(value)[-30:].replace("\0", ""),
)
def test_a_bad_scenario_gets_a_message_that_names_the_file_and_the_field(text, field, message):
    with pytest.raises(OwlError, match=r"^night\.toml") as error:
        parse(text)
    assert message in error.value.message
    assert error.value.field == field
