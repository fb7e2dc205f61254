"""The real `owl` command and app, as child processes with a home of their own."""

import json
import os
import subprocess
import sys
from pathlib import Path

from owl_desktop.control.jobs import ShowJob
from owl_desktop.service.client import Client
from owl_desktop.system.paths import Paths
from tests.support.waiting import wait_until

OWL = [sys.executable, "-m", "owl_desktop"]


class Owl:
    """Pass a desktop's `env` to put it on that desktop. `client` is quicker than a command."""

    def __init__(self, home, env=None):
        self.paths = Paths.under(Path(home))
        self.env = {**(env or os.environ), "OWL_HOME": str(home)}
        self.client = Client(self.paths)
        self.app = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.app and self.app.poll() is None:
            self.app.terminate()
            try:
                self.app.wait(30)
            finally:
                self.kill()

    def spawn(self, *args, **options):
        return subprocess.Popen([*OWL, *map(str, args)], env=self.env, encoding="utf-8", **options)

    def run(self, *args, stdin="", status=0, cwd=None):
        """Runs a command, which must exit with `status` unless that is None."""
        done = subprocess.run(
            [*OWL, *map(str, args)],
            env=self.env,
            cwd=cwd,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=180,
        )
        said = f"owl {args} exited with {done.returncode}:\n{done.stdout}{done.stderr}"
        assert status in (None, done.returncode), said
        assert "Traceback (most recent" not in done.stderr, said
        return done

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).stdout)

    def set(self, **settings):
        for key, value in settings.items():
            self.run("config", "set", key, value)

    def start_app(self, *flags):
        """Returns once the socket listens. What the app prints goes to the test's own output."""
        self.app = self.spawn("app", *flags, stdin=subprocess.DEVNULL)
        wait_until(
            lambda: self.app.poll() is not None or self.client.app_is_running(), "the app", 180
        )
        assert self.app.poll() is None, f"the app exited with {self.app.returncode}"
        return self.app

    def quit(self):
        self.run("quit")
        assert self.app.wait(30) == 0

    def kill(self):
        self.app.kill()
        self.app.wait()

    def job(self, job_id):
        """The Job as a record, without the cost of a process."""
        return self.client.send(ShowJob(job_id))

    def wait_for(self, job_id, condition, timeout=120):
        """Waits for a state, or for a Job of which `condition` is true, and returns the Job."""
        holds = condition if callable(condition) else lambda job: job.state == condition

        def found():
            job = self.job(job_id)
            return holds(job) and job

        return wait_until(found, lambda: f"{condition} of {self.job(job_id)}", timeout)

    @property
    def log(self):
        return self.paths.app_log.read_text("utf-8")
