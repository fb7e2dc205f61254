"""The real Scheduler on real SQLite, with a made-up clock and scripted Runs."""

from datetime import datetime
from inspect import iscoroutine
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from owl_desktop.control.accounts import AccountOptions, AddAccount
from owl_desktop.control.app import SetSetting
from owl_desktop.control.jobs import AddJob, JobOptions, ListQueue, ShowJob
from owl_desktop.control.projects import AddProject, ProjectOptions
from owl_desktop.core.accounts import SignIn
from owl_desktop.core.errors import OwlError
from owl_desktop.core.machine import Machine, Presence
from owl_desktop.engine.context import Listener, Ports
from owl_desktop.engine.scheduler import Scheduler
from owl_desktop.store.database import open_database
from owl_desktop.store.store import Store
from owl_desktop.system.paths import Paths
from tests.support.scripted_workshop import ScriptedWorkshop

MINUTE, HOUR, DAY = 60, 3600, 86_400
BERLIN = ZoneInfo("Europe/Berlin")


def at(text, zone=BERLIN):
    return datetime.fromisoformat(text).replace(tzinfo=zone).timestamp()


class MadeUpClock:
    def __init__(self, now, zone=BERLIN):
        self._now, self._zone = now, zone
        self._awake = self._elapsed = 0.0

    def now(self):
        return self._now

    def awake(self):
        return self._awake

    def elapsed(self):
        return self._elapsed

    def zone(self):
        return self._zone

    def run(self, seconds):
        self._awake += seconds
        self.sleep(seconds)

    def sleep(self, seconds):
        self._elapsed += seconds
        self.jump(seconds)

    def jump(self, seconds):
        self._now += seconds


def kill(scheduler, workshop):
    """As SIGKILL would: the wardens end every Run, and nobody hears of it."""
    for run in workshop.open_work:
        run.over = True
    while not scheduler.mailbox.is_empty:
        (letter,) = scheduler.mailbox.take(1)
        for task in filter(iscoroutine, getattr(letter, "args", ())):
            task.close()  # or Python warns that it never began


class AtOnce:
    def submit(self, work):
        work()

    def join(self):
        pass


class Night(Listener):
    """It begins with the user at the machine. Time passes only in `advance`."""

    def __init__(self, home, start="2027-01-04 23:00", zone=BERLIN, **settings):
        self.paths = Paths.under(home)
        self.paths.create()
        self.clock = MadeUpClock(at(start, zone), zone)
        self.workshop = ScriptedWorkshop()
        self.notices = []
        self.machine = Machine(presence=Presence.HERE)
        self._idle_at = None
        self.open()
        self.set(**{"safety_pass": "1h", **settings})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.crash()

    def open(self, serving=True):
        self.store = Store(open_database(self.paths.database))
        ports = Ports(self.paths, self.clock, self.workshop, AtOnce(), self)
        self.scheduler = Scheduler(self.store, ports, serving=serving)
        self.tell_machine()

    def crash(self):
        kill(self.scheduler, self.workshop)
        self.store.close()

    def quit(self):
        self.scheduler.shut_down()
        self.settle()
        assert self.scheduler.is_stopped
        self.store.close()

    def restart(self):
        self.quit()
        self.open()

    def planned(self, snapshot):
        self.snapshot = snapshot

    def noticed(self, notice):
        self.notices.append(notice)

    def settle(self):
        """Turns the Scheduler until it sleeps, and returns for how long it would."""
        for _ in range(1000):
            if (seconds := self.scheduler.turn()) > 0:
                return seconds
        raise AssertionError("the Scheduler never sleeps")

    def advance(self, seconds):
        """The Scheduler is turned only when it asked to be, or when something happens."""
        end = self.clock.awake() + seconds
        wait = self.settle()
        while (left := end - self.clock.awake()) > 1e-6:
            working = [run for run in self.workshop.open_work if not run.frozen]
            waits = [left, wait, *(run.seconds_left for run in working)]
            if self._idle_at is not None:
                waits.append(self._idle_at - self.clock.awake())
            step = max(min(waits), 1e-6)
            self.clock.run(step)
            for run in working:
                run.work(step)
            if self._idle_at is not None and self._idle_at <= self.clock.awake() + 1e-6:
                self.be_away()
            wait = self.settle()

    def advance_to(self, text):
        self.advance(at(text, self.clock.zone()) - self.clock.now())

    def tell_machine(self, **changes):
        self.machine = replace(self.machine, **changes)
        self.scheduler.machine_changed(self.machine)
        self.settle()

    def leave(self):
        """Idleness follows after `idle_after`."""
        self._idle_at = self.clock.awake() + self.snapshot.world.settings.idle_after

    def be_away(self):
        """As if the user had left `idle_after` ago."""
        self._idle_at = None
        left_at = self.clock.now() - self.snapshot.world.settings.idle_after
        self.tell_machine(presence=Presence.AWAY, last_input_at=left_at)

    def come_back(self):
        self._idle_at = None
        self.tell_machine(presence=Presence.HERE)

    def send(self, command, request_id=""):
        answers = []
        self.scheduler.submit(command, answers.append, request_id)
        self.settle()
        (answer,) = answers
        if isinstance(answer, OwlError):
            raise answer
        return answer

    def set(self, **settings):
        for key, value in settings.items():
            self.send(SetSetting(key, str(value)))

    def add_account(self, name, driver="command", **options):
        usual = {"command": "true"} if driver == "command" else {"sign_in": SignIn.SEPARATE}
        return self.send(AddAccount(name, driver, AccountOptions(**{**usual, **options})))

    def add_project(self, name, account, **options):
        return self.send(AddProject(ProjectOptions(path=f"/{name}", account=account, **options)))

    def add(self, project, *attempts, prompt="Do the work", **options):
        """Returns the Job's id. Its Runs go as `attempts` say, and after those they pass."""
        answers = []

        def script(answer):
            answers.append(answer)
            if not isinstance(answer, OwlError):
                self.workshop.script[answer.id] += attempts

        command = AddJob(prompt=prompt, project=project, options=JobOptions(**options))
        self.scheduler.submit(command, script)
        self.settle()
        if isinstance(answers[0], OwlError):
            raise answers[0]
        return answers[0].id

    def job(self, job_id):
        return self.send(ShowJob(job_id))

    def queue(self):
        return [job.id for job in self.send(ListQueue())]

    @property
    def started(self):
        """The Job of each Run so far."""
        return [run.order.job.id for run in self.workshop.runs]
