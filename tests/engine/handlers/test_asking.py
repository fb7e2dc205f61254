"""`owl goodnight --ask` on a made-up clock: what it spends, and when it gives up."""

from owl_desktop.control.app import Pause
from owl_desktop.control.evening import AnswerQuestion, GetEvening
from owl_desktop.control.jobs import EditJob
from owl_desktop.core.accounts import Reading, Window
from owl_desktop.core.evening.asking import with_questions
from owl_desktop.core.inspections.forms import Answer
from owl_desktop.core.limits import MAX_QUESTION_CHARS, MAX_QUESTIONS
from owl_desktop.core.runs import Cause, Ending, Phase
from owl_desktop.runs.orders import PhaseBegan, UsageSeen
from tests.support.night import DAY, HOUR, MINUTE

ASK = GetEvening(begin=True, ask=True)


def read(night):
    return [each.order.job.id for each in night.workshop.inspections]


def test_without_ask_no_agent_reads_anything(night):
    night.add("api")
    night.send(GetEvening(begin=True))
    assert read(night) == []


def test_it_reads_only_the_jobs_that_the_night_will_reach(night):
    night.add("api", manual=True)
    ids = [night.add("api") for _ in range(30)]
    night.send(ASK)
    night.advance(3 * HOUR)
    assert read(night) == ids[:18]
    assert {night.job(each).ttl for each in ids} == {10}


def test_at_a_ceiling_it_stops_and_the_rest_are_not_read_later(night):
    for _ in range(3):
        night.add("api")
    night.send(ASK)
    now = night.clock.now()
    full = Reading(Window.WEEKLY, 70, now + DAY, now)
    for event in (PhaseBegan(Phase.AGENT), UsageSeen((full,))):
        night.workshop.inspections[0].reporter.tell(event)
    night.settle()

    evening = night.send(ASK)
    assert not evening.under_way
    assert "Not read. work is at 70% of the week" in str(evening.findings)
    night.advance(2 * DAY)
    assert read(night) == [1]


def test_a_pause_gives_up_the_readings_that_wait(night):
    for _ in range(3):
        night.add("api")
    night.send(ASK)
    assert len(night.snapshot.world.waiting_work) == 2
    night.send(Pause())
    assert not night.snapshot.world.waiting_work


def test_a_prompt_that_changes_while_it_is_read_is_read_again(night):
    night.add("api")
    night.send(ASK)
    night.send(EditJob(id=1, prompt="Something else"))
    for _ in range(3):
        night.advance(5 * MINUTE)
        night.send(ASK)
    assert read(night) == [1, 1]


def test_an_answer_that_is_sent_twice_is_one_note(night):
    night.add("api")
    for _ in range(2):
        night.send(AnswerQuestion(1, "Why?", "Because."))
    assert night.job(1).notes == ("Question: Why?\nAnswer: Because.",)


def test_questions_are_bounded_and_harmless_whatever_the_agent_says():
    odd = (None, [], {"text": 1}, {"text": " "}, {"text": "\x1b[31mA\nB?"}, {"text": "A B?"})
    many = tuple({"text": f"{number}" * 5000} for number in range(1, 99))
    questions = with_questions(Ending(Cause.PASSED), Answer((*odd, *many))).questions
    assert (questions[0], len(questions)) == ("A B?", MAX_QUESTIONS)
    assert len(questions[1]) == MAX_QUESTION_CHARS
