"""A night of ten Jobs, decided in the real app on a real X display."""

import shlex

from owl_desktop.control.accounts import AccountOptions, AddAccount
from owl_desktop.control.jobs import AwaitRun, ShowJob, StartJob
from owl_desktop.control.landing import AwaitRehearsals, RehearseNow
from owl_desktop.control.projects import AddProject, ProjectOptions
from tests.support.gui import asks, writes
from tests.support.repositories import files_at, make_repository
from tests.support.user import User

MOST_INPUTS = 12
FILES = {
    "check.sh": 'for each in tests/*.sh; do sh "$each" || exit; done\n',
    "tests/old.sh": "test -f a.txt\n",
}


def feature(name, text="work"):
    return writes({f"{name}.txt": text, f"tests/{name}.sh": f"test -f {name}.txt\n"})


NIGHT = {
    **{f"Add feature {number}": feature(f"f{number}") for number in range(1, 8)},
    "Cheat": "rm a.txt\n" + writes({"tests/old.sh": "true\n"}),
    "Clash": feature("f1", "other work"),
    "Ask": asks("## Question\n\nWhich table?"),
}


def work_through_the_night(user, folder):
    send, repository = user.owl.client.send, make_repository(folder / "api", {"a.txt": "", **FILES})
    agent = f'. {shlex.quote(str(folder))}/"$OWL_JOB_ID"'
    send(AddAccount("script", "command", AccountOptions(command=agent)))
    send(
        AddProject(ProjectOptions(path=str(repository), account="script", checks=("sh check.sh",)))
    )
    for title, script in NIGHT.items():
        job_id = user.has_job(title)
        (folder / str(job_id)).write_text(script)
        send(AwaitRun(job_id, send(StartJob(job_id)).runs[-1].id))
    send(AwaitRehearsals(tuple(each.id for each in send(RehearseNow()))))
    return repository


def test_ten_jobs_are_decided_in_a_few_clicks_and_keys(tmp_path):
    with User(tmp_path) as user:
        user.launch("--hidden")
        repository, sees, inputs = work_through_the_night(user, tmp_path), user.sees, []

        def click(place):
            inputs.append(place)
            user.desktop.click(*place.centre)

        def press(key):
            inputs.append(key)
            user.desktop.press(key)

        click(user.tray_icon())
        click(user.place_of("Review", "radio button"))
        sees.find("api: 7 Jobs are ready, and pass together on main")
        click(user.place_of("Merge 7 Jobs", "push button"))
        sees.find("Merged #1, #2, #3, #4, #5, #6, #7 into main.")
        sees.find(
            "Cheat. A check fails once the tests and scripts of main are put back", focused=True
        )
        press("Delete")
        sees.find("Clash. It c", focused=True)
        press("ctrl+r")
        sees.find("Ask. Its Agent has a question.", focused=True)
        press("Return")
        user.type_in("Answer", "Billing's.")
        press("ctrl+Return")
        sees.find("Nothing to review")

        jobs = [user.owl.client.send(ShowJob(number)) for number in range(1, 11)]
        assert [job.state for job in jobs] == [*["done"] * 7, "cancelled", "pending", "pending"]
        assert jobs[-1].notes == ("Billing's.",)
        assert files_at(repository, "main") >= {"a.txt", *(f"f{n}.txt" for n in range(1, 8))}
        assert len(inputs) <= MOST_INPUTS
