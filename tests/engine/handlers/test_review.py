"""Comments, marks and the second look, on real git."""

from pathlib import Path

import pytest

from owl_desktop.control.accounts import AccountOptions, AddAccount
from owl_desktop.control.jobs import (
    AcceptJob,
    AddJob,
    AwaitRun,
    EditJob,
    ExtendJob,
    GetDiff,
    JobOptions,
    RetryJob,
    ShowJob,
    StartJob,
)
from owl_desktop.control.projects import AddProject, ProjectOptions
from owl_desktop.control.review import (
    AddComment,
    DeleteComment,
    EditComment,
    GetFileText,
    GetReading,
    ListComments,
    MarkRead,
)
from owl_desktop.core.errors import OwlError
from owl_desktop.core.review.records import Lines, Side
from tests.support.app import RunningApp
from tests.support.repositories import commit, git, make_repository

AGENT = "sed -n 1p | sh"  # runs the first line of its prompt
NUMBERS = "".join(f"{number}\n" for number in range(1, 31))


@pytest.fixture
def repository(tmp_path):
    repository = make_repository(tmp_path / "api")
    commit(repository, {"a.txt": NUMBERS})
    return repository


@pytest.fixture
def app(qapp, tmp_path, repository):
    """With #1 in review. It changed line 20 of a.txt, and added b.txt."""
    with RunningApp(tmp_path / "owl") as app:
        app.send(AddAccount("work", "command", AccountOptions(command=AGENT)))
        app.send(AddProject(ProjectOptions(path=str(repository), account="work")))
        app.send(AddJob(prompt=f"{edit('20', 'twenty')}; echo b > b.txt", project="api"))
        app.send(AwaitRun(1, app.send(StartJob(1)).runs[-1].id))
        yield app


def edit(old, new):
    return f"sed 's/^{old}$/{new}/' a.txt > new; mv new a.txt"


def send_back(app, script):
    app.send(EditJob(id=1, prompt=script))
    return app.send(AwaitRun(1, app.send(RetryJob(1, now=True)).runs[-1].id))


def changed_lines(diff):
    return [line for line in diff.patch.splitlines() if line[0] in "+-"]


def read_files(app):
    files = app.send(GetReading(id=1, since_review=False)).files
    return [file.diff.change.path for file in files if file.read]


def test_the_second_look_has_only_the_answer_and_follows_comments_and_marks(app, repository):
    app.send(AddComment(id=1, path="a.txt", first=20, text="In capitals"))
    app.send(AddComment(id=1, path="a.txt", first=25, last=26, text="Fine"))
    app.send(AddComment(id=1, path="a.txt", first=20, side=Side.OLD, text="Was good"))
    for path in ("a.txt", "b.txt"):
        app.send(MarkRead(id=1, path=path))
    assert not app.send(GetReading(id=1)).since_review
    commit(repository, {"a.txt": "0\n" + NUMBERS.replace("17\n", "seventeen\n")})

    assert send_back(app, "true").drafts == 0
    assert app.send(GetDiff(1, since_review=True)) == ()
    assert read_files(app) == ["a.txt", "b.txt"]

    commit(repository, {"c.txt": "The base moves again"})
    send_back(app, edit("twenty", "TWENTY"))
    git(repository, "reflog", "expire", "--expire=now", "--all")
    git(repository, "gc", "--prune=now")
    reading = app.send(GetReading(id=1))
    assert [changed_lines(file.diff) for file in reading.files] == [["-twenty", "+TWENTY"]]
    assert [(each.comment.code, each.now, each.changed) for each in reading.comments] == [
        ("twenty", Lines("a.txt", 21, 21), True),
        ("25\n26", Lines("a.txt", 26, 27), False),
        ("20", Lines("a.txt", 21, 21), True),
    ]
    assert read_files(app) == ["b.txt"]
    before = GetFileText(id=1, path="a.txt", commit=reading.before, first=18, last=21)
    assert app.send(before).lines == ("seventeen", "18", "19", "twenty")


def test_drafts_last_through_a_restart_and_an_acceptance(app, tmp_path):
    for text in ("One", "Two"):
        app.send(AddComment(id=1, path="b.txt", first=1, text=text))
    app.send(EditComment(id=1, comment=1, text="First"))
    app.send(DeleteComment(id=1, comment=2))
    app.send(MarkRead(id=1, path="b.txt"))
    for wrong, words in [
        (AddComment(id=1, path="none.txt", first=1, text="A"), "has no file “none.txt”"),
        (AddComment(id=1, path="../api/a.txt", first=1, text="A"), "has no file"),
        (AddComment(id=1, path="b.txt", first=1, side=Side.OLD, text="A"), "base of #1 has no"),
        (AddComment(id=1, path="b.txt", first=2, text="A"), "has 1 line, so it has no line 2"),
        (AddComment(id=1, path="a.txt", first=3, last=2, text="A"), "first line first"),
        (AddComment(id=1, path="a.txt", first=1, text=" "), "is empty"),
        (AddComment(id=1, path="a.txt", first=1, text="x" * 10_001), "may have 10,000"),
        (AddComment(id=1, path="a.txt", first=1, commit="--all", text="A"), "That version"),
        (DeleteComment(id=1, comment=2), "has no comment 2"),
        (MarkRead(id=1, path="none.txt"), "does not change"),
        (GetDiff(1, since_review=True), "all of it is new"),
    ]:
        with pytest.raises(OwlError, match=words):
            app.send(wrong)
    app.close()

    with RunningApp(tmp_path / "owl") as again:
        assert (again.send(ShowJob(1)).drafts, read_files(again)) == (1, ["b.txt"])
        history = [event.text for event in again.send(AcceptJob(1)).history]
        assert "1 draft comment was not sent, and stays with the Job." in history
        assert [each.comment.text for each in again.send(ListComments(1))] == ["First"]


def test_comments_go_to_every_run_until_one_reaches_review(app):
    def told(job):
        return "In capitals" in Path(job.runs[-1].briefing).read_text()

    app.send(AddComment(id=1, path="a.txt", first=20, text="In capitals"))
    asked = send_back(app, "echo Which? > .owl/blocked.md")
    answered = send_back(app, edit("twenty", "TWENTY"))
    assert len(app.send(GetDiff(1, since_review=True))) == 1  # an answer is no review
    assert [told(job) for job in (asked, answered, send_back(app, "true"))] == [True, True, False]


def test_a_job_that_cannot_start_now_stays_queued_with_its_comments(app):
    app.send(StartJob(app.send(AddJob(prompt="sleep 600", project="api")).id))
    app.send(AddComment(id=1, path="a.txt", first=20, text="In capitals"))

    job = app.send(RetryJob(1, now=True))

    assert (job.state, job.drafts) == ("pending", 0)
    assert "#1" in job.not_started


def test_an_exhausted_job_takes_a_note_and_the_drafts_with_its_new_runs(app):
    app.send(EditJob(id=1, options=JobOptions(ttl=1)))
    assert send_back(app, "exit 3").state == "exhausted"
    app.send(AddComment(id=1, path="a.txt", first=20, text="In capitals"))

    job = app.send(ExtendJob(1, 2, "Try less"))

    assert (job.state, job.notes, job.drafts) == ("pending", ("Try less",), 0)
    assert job.history[-1].text == "Extended by 2 Runs, with 1 comment: Try less"


def test_a_notice_has_the_title_and_the_question_without_its_heading(app):
    notices = []
    app.link.noticed.connect(notices.append)
    app.send(EditJob(id=1, options=JobOptions(title="Spell it")))

    send_back(app, "printf '## Question\\n\\nWhich **port**?' > .owl/blocked.md")

    assert app.wait_until(lambda: notices)[0].body == "Spell it\nWhich port?"
