"""An Owl with one Project, and an Agent that keeps a record, elsewhere, of each file it writes."""

import itertools
import sqlite3
import threading
from contextlib import closing, contextmanager, suppress

from owl_desktop.control import wire
from owl_desktop.control.accounts import AccountOptions, AddAccount
from owl_desktop.control.jobs import AddJob, JobOptions, ListJobs, StartJob
from owl_desktop.control.projects import AddProject, ProjectOptions
from owl_desktop.core.errors import OwlError
from owl_desktop.system import channel
from tests.support.owl_process import Owl
from tests.support.repositories import git, make_repository
from tests.support.waiting import wait_until

_AGENT = """
notes='{notes}'
[ -e "$notes/fail-$OWL_JOB_ID" ] && exit 1
[ -e "$notes/stubborn-$OWL_JOB_ID" ] && trap '' TERM
setsid sleep 600 &
n=0
while [ $n -lt 4 ] || [ -e "$notes/hold-$OWL_JOB_ID" ]; do
    n=$((n + 1))
    name=job$OWL_JOB_ID-run$OWL_RUN_NUMBER-$n.txt
    echo $name > $name && echo $name >> "$notes/written-$OWL_JOB_ID"
    [ $((n % 3)) = 0 ] && git add --all && git commit --quiet --message Step
    sleep 0.02
done
"""
_SETUP = "echo made > by-setup; sleep 0.03"
_CHECK = "setsid sleep 600 & echo made > by-check; echo more >> file-0; sleep 0.1"


class Site(Owl):
    def __init__(self, folder, env=None, home=None):
        super().__init__(home or folder / "home", env)
        self.notes = folder / "notes"
        self.notes.mkdir()
        self.repository = make_repository(folder / "api", {f"file-{n}": "\n" for n in range(40)})
        self.paths.create()
        self.configure()
        agent = AccountOptions(command=_AGENT.format(notes=self.notes), max_parallel=3)
        self.client.send(AddAccount("work", "command", agent))
        project = ProjectOptions(
            path=str(self.repository),
            account="work",
            setup=(_SETUP,),
            checks=(_CHECK,),
            max_parallel=3,
        )
        self.client.send(AddProject(project))

    def configure(self, **settings):
        settings = {"min_free_disk": "0", "require_power": "false", "max_parallel": "3", **settings}
        self.paths.config_file.write_text("".join(f'{k} = "{v}"\n' for k, v in settings.items()))

    def add(self, behaviour=None, **options):
        """The Agent can `fail`, `hold` on until it is released, or be `stubborn` about ending."""
        job = self.client.send(AddJob(prompt="Work", project="api", options=JobOptions(**options)))
        for word in (behaviour or "").split():
            (self.notes / f"{word}-{job.id}").touch()
        return job.id

    def release(self, job_id):
        (self.notes / f"hold-{job_id}").unlink(missing_ok=True)

    def start_working(self, job_id):
        """Returns the Run's id once its Agent has written a file."""
        before = self.written(job_id)
        run = self.client.send(StartJob(job_id)).runs[-1]
        wait_until(lambda: self.written(job_id) != before, lambda: self.job(job_id))
        return run.id

    def written(self, job_id):
        record = self.notes / f"written-{job_id}"
        return set(record.read_text().split()) if record.exists() else set()

    def jobs(self):
        return {job.id: job for job in self.client.send(ListJobs())}

    def ask(self, command, request_id=""):
        """One try over the socket. Raises OSError unless the app answers."""
        with channel.connect(channel.address(self.paths), 60) as stream:
            stream.write(wire.encode_request(command, request_id))
            stream.flush()
            if not (line := stream.readline()).endswith(b"\n"):
                raise ConnectionResetError
        return wire.decode_response(line, command)

    @contextmanager
    def stream_of(self, make_command, name="request"):
        """Sends commands until the app goes, which it must within the block.

        Yields each one's id, itself and whether it was answered.
        """
        sent, refusals = [], []

        def send_all():
            with suppress(OSError):
                for number in itertools.count():
                    request_id, command = f"{name}-{number}", make_command(number)
                    if command is None:
                        return
                    sent.append((request_id, command, False))
                    try:
                        self.ask(command, request_id)
                    except OwlError as error:
                        refusals.append(error)
                        return
                    sent[-1] = request_id, command, True

        thread = threading.Thread(target=send_all, daemon=True)
        thread.start()
        yield sent
        thread.join()
        assert [each for each in refusals if each.code != wire.SHUTTING_DOWN] == []

    def assert_files_are_on(self, branch, job_id):
        """Each file holds its own name."""
        listed = git(self.repository, "grep", "-h", "^job", branch, check=False).split()
        assert self.written(job_id) - set(listed) == set(), self.job(job_id)

    def assert_database_is_whole(self):
        address = f"{self.paths.database.as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            assert database.execute("PRAGMA foreign_key_check").fetchall() == []
