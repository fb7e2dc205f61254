"""Makes the README's pictures from the real window, Scheduler and git: `./dev screenshots`.

The Projects are made up, the Agents are shell scripts, and the clock skips the time they take.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from owl_desktop.control.accounts import AccountOptions, EditAccount
from owl_desktop.control.jobs import AcceptJob, AwaitRun, StartJob
from owl_desktop.control.landing import AwaitRehearsals, RehearseNow
from owl_desktop.control.projects import SetFocus
from owl_desktop.control.review import AddComment
from owl_desktop.core.jobs import JobState
from owl_desktop.runs.local import LocalWorkshop
from owl_desktop.service.wiring import real_ports
from owl_desktop.system.clock import SystemClock
from tests.support.gui import FAILS, KEEPS_WORKING, Gui, asks, uses, writes

ROOT = Path(__file__).resolve().parent.parent
MINUTE, HOUR = 60, 3600
TAX = '''\
from decimal import {imports}

CENT = Decimal("0.01")


def invoice_tax(lines, rate):
    """The tax on an invoice, in whole cents."""
{body}'''
OLD_TAX = TAX.format(
    imports="Decimal",
    body="    net = sum(line.net for line in lines)\n    return (net * rate).quantize(CENT)\n",
)
NEW_TAX = TAX.format(
    imports="ROUND_HALF_EVEN, Decimal",
    body="    return sum(line_tax(line, rate) for line in lines)\n\n\n"
    "def line_tax(line, rate):\n    return (line.net * rate).quantize(CENT, ROUND_HALF_EVEN)\n",
)
OLD_TAX_TEST = """\
from decimal import Decimal
from types import SimpleNamespace as Line

from billing.tax import invoice_tax


def test_one_line():
    assert invoice_tax([Line(net=Decimal(100))], Decimal("0.19")) == 19
"""
NEW_TAX_TEST = f"""{OLD_TAX_TEST}

def test_each_line_is_rounded():
    lines = [Line(net=Decimal("0.07"))] * 3
    assert invoice_tax(lines, Decimal("0.19")) == Decimal("0.03")
"""
STATUS = "def status():\n    return {}\n"
STATUS_TEST = "from status import status\n\n\ndef test_status():\n    assert status() == {}\n"
TAX_SUMMARY = (
    "Tax is now rounded on each line. I assumed half-even rounding, as the ledger uses it."
)
CREDIT_NOTES = {
    "billing/credit.py": "def number(n):\n    return f'CN-{n:05}'\n",
    "tests/test_credit.py": "from billing.credit import number\n\n\n"
    "def test_number():\n    assert number(7) == 'CN-00007'\n",
}
CHECK = "./test"
STILL_SECONDS = 3


def status_files(answer):
    return {"status.py": STATUS.format(answer), "test_status.py": STATUS_TEST.format(answer)}


class SkippingClock(SystemClock):
    """Begins at 07:00, whenever it is run."""

    def __init__(self):
        super().__init__()
        self.midnight = datetime(2027, 1, 12, tzinfo=UTC).timestamp()
        self._offset = self.midnight + 7 * HOUR - time.time()

    def skip(self, seconds):
        self._offset += seconds

    def skip_to(self, hour, minute):
        self.skip(self.midnight + hour * HOUR + minute * MINUTE - self.now())

    def now(self):
        return super().now() + self._offset

    def awake(self):
        return super().awake() + self._offset

    def elapsed(self):
        return super().elapsed() + self._offset

    def zone(self):
        return UTC


class Evening(Gui):
    def __init__(self, home):
        self.clock = SkippingClock()
        super().__init__(home, self._ports)
        self.set(stall="4h", back_at="08:00", keep_awake="false")
        pytest = f"#!/bin/sh\nexec {shlex.quote(sys.executable)} -B -m pytest -p no:cacheprovider\n"
        billing = {"test": pytest, "billing/tax.py": OLD_TAX, "tests/test_tax.py": OLD_TAX_TEST}
        api = {"test": pytest, **status_files("'up'")}
        self.add_project("billing", files=billing, checks=(CHECK,))
        self.add_project("site", files={"test": "#!/bin/sh\n"}, checks=(CHECK,))
        self.add_project("api", account="work", files=api, checks=(CHECK,))

    def _ports(self, paths, listener):
        workshop = LocalWorkshop(paths, self.clock)
        return real_ports(paths, listener)._replace(clock=self.clock, workshop=workshop)

    def work(self, prompt, project, minutes, does, **options):
        """Adds a Job, and takes it through a Run of that length."""
        cue = self.home / "cue"
        waits = f"until rm '{cue}' 2>/dev/null; do sleep 0.02; done\n"
        job_id = self.add_job(prompt, waits + does, project, **options)
        run = self.send(StartJob(job_id)).runs[-1]
        self._wait_for_agent(job_id)
        self.clock.skip(minutes * MINUTE)
        cue.touch()
        return self.send(AwaitRun(job_id, run.id)).id

    def _wait_for_agent(self, job_id):
        self.wait_until(lambda: (run := self.job(job_id).run) and run.phase == "agent")

    def _set_ceiling(self, percent):
        self.send(EditAccount("work", AccountOptions(five_hour_ceiling=percent)))

    def finish_some(self):
        earlier = self.work("Drop Python 3.9", "site", 80, writes({"setup.cfg": "3.10\n"}))
        self.send(AcceptJob(earlier))
        self.clock.skip_to(17, 0)
        tax = {"billing/tax.py": NEW_TAX, "tests/test_tax.py": NEW_TAX_TEST}
        self.work("Round tax per line, not per invoice", "billing", 95, writes(tax, TAX_SUMMARY))
        self.work("Number credit notes", "billing", 24, writes(CREDIT_NOTES))
        flag = status_files("{'state': 'up'}")  # which breaks the old test
        self.work("Answer /status in JSON", "api", 64, writes(flag))
        self.work("Why is the build slow?", "site", 50, "echo 'Images are resized every time.'")
        question = "Two tables hold addresses. Should the export read billing's or shipping's?"
        full = uses(82, self.clock.midnight + 27 * HOUR)
        self._set_ceiling(100)  # or reporting that much would interrupt the Agent
        self.work("Export customers as CSV", "api", 9, full + asks(question))
        self._set_ceiling(80)
        self.work("Upgrade the PDF library", "billing", 30, FAILS, ttl=1)
        self.send(AwaitRehearsals(tuple(each.id for each in self.send(RehearseNow()))))

    def read_and_comment(self):
        (job, *_) = self.link.snapshot.in_state(JobState.REVIEW)
        text = "Take the rounding mode from the customer's country."
        self.send(AddComment(id=job.id, path="billing/tax.py", first=12, text=text))
        self.context.open_job(job.id)

    def queue_more(self):
        """Ends with the user back at 22:14, and one Run frozen."""
        self.clock.skip_to(21, 36)
        working = uses(34, self.clock.midnight + 26 * HOUR) + KEEPS_WORKING
        first = self.add_job("Move the invoice export to streaming", working, "billing")
        self.add_job("Fix the flaky websocket reconnect test")
        paging = self.add_job("Add cursor pagination to /orders")
        self.add_job("Replace moment with date-fns", project="site")
        self.add_job("Update dependencies", project="site")
        self.add_job("Document the pagination API", after=paging)
        for prompt in ("Try a faster JSON parser", "Remove the old checkout"):
            self.add_job(prompt, project="site", manual=True)
        self.send(SetFocus("billing"))
        self.leave()
        self._wait_for_agent(first)
        self.wait_until(lambda: self.link.snapshot.accounts()[0].windows[0].percent)
        self.clock.skip_to(22, 14)
        self.come_back()
        self.wait_until(lambda: self.job(first).run.frozen)


def wait_until_still(gui):
    """The forecast, the diff and its colours each arrive from another thread."""
    picture, since = None, time.monotonic()

    def is_still():
        nonlocal picture, since
        if (new := gui.window.grab().toImage()) != picture:
            picture, since = new, time.monotonic()
        return time.monotonic() - since > STILL_SECONDS

    gui.wait_until(is_still)


def save(gui, name):
    wait_until_still(gui)
    path = ROOT / "docs" / "images" / name
    path.parent.mkdir(exist_ok=True)
    gui.screenshot(path)
    subprocess.run(["mogrify", "-strip", "+dither", "-colors", "255", f"PNG8:{path}"], check=True)
    print(path.relative_to(ROOT))


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(HOME=folder, QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="2")
        application = QApplication(["owl"])
        application.setFont(QFont("Inter", 10))
        with Evening(Path(folder)) as gui:
            gui.finish_some()
            gui.queue_more()
            gui.window.resize(1200, 760)
            gui.open("Queue")
            save(gui, "queue.png")
            gui.set(theme="dark")
            gui.open("Review")
            save(gui, "review.png")
            gui.read_and_comment()
            save(gui, "reading.png")


if __name__ == "__main__":
    main()
