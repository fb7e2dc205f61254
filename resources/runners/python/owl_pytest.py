"""Writes a line for each test that pytest runs. PYTEST_DONT_REWRITE"""

import contextlib
import os
import tempfile
from json import dumps

from pluggy import HookimplMarker

HERE = os.path.dirname(__file__)
hookimpl = HookimplMarker("pytest")


@hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config):
    folder = os.environ.get("OWL_RESULTS")
    if not folder:
        yield
        return
    hide_owl(early_config)
    journal = Journal(folder)
    early_config.add_cleanup(journal.close)
    early_config.pluginmanager.register(journal, "owl-journal")
    outcome = yield
    error = outcome.excinfo and outcome.excinfo[1]
    if type(error).__name__ == "ConftestImportFailure":
        journal.write_test(str(error.path), [], "failed")


def hide_owl(config):
    """Gives the tests the environment that they would have without Owl, until pytest ends."""
    before = {
        name: os.environ[name] for name in ("OWL_RESULTS", "PYTHONPATH") if name in os.environ
    }
    config.add_cleanup(lambda: os.environ.update(before))
    del os.environ["OWL_RESULTS"]
    kept = [each for each in os.environ.pop("PYTHONPATH", HERE).split(os.pathsep) if each != HERE]
    if kept:
        os.environ["PYTHONPATH"] = os.pathsep.join(kept)


class Journal:
    def __init__(self, folder):
        self.folder = folder
        self.file = None
        self.root = ""
        self.running = {}
        self.unloaded = set()
        self.finished = 0

    def write(self, text):
        # The file stays open, since tests replace `open` and even the file system.
        with contextlib.suppress(OSError):
            if self.file is None:
                descriptor, _ = tempfile.mkstemp(".jsonl", "pytest-", self.folder)
                self.file = os.fdopen(descriptor, "wb", buffering=0)
            self.file.write(text.encode("utf-8", "replace"))

    def write_test(self, file, names, status):
        entry = {"type": "test", "file": file, "names": names, "status": status}
        self.write(dumps(entry, ensure_ascii=False) + "\n")

    def write_node(self, node, status):
        file, _, name = node.partition("::")
        self.write_test(self.root + "/" + file, [name] if name else [], status)

    def close(self):
        if self.file:
            self.file.close()

    def pytest_sessionstart(self, session):
        self.root = str(getattr(session.config, "rootpath", None) or session.config.rootdir)
        self.write("")

    def pytest_collectreport(self, report):
        if not report.passed and report.nodeid not in self.unloaded:
            self.unloaded.add(report.nodeid)
            self.write_node(report.nodeid, "failed" if report.failed else "skipped")

    def pytest_runtest_logreport(self, report):
        node = report.nodeid
        if report.outcome == "rerun":
            self.running.pop(node, None)
        elif report.failed or self.running.get(node) == "failed":
            self.running[node] = "failed"
        elif report.skipped or hasattr(report, "wasxfail"):
            self.running[node] = "skipped"
        elif report.when == "call":
            self.running[node] = "passed"
        # xdist reports a test whose worker crashed in a phase of its own.
        if report.when not in ("setup", "call") and node in self.running:
            self.finished += 1
            self.write_node(node, self.running.pop(node))

    def pytest_sessionfinish(self, session, exitstatus):
        has_stopped = session.shouldstop or getattr(session, "shouldfail", False)
        has_run_all = self.finished >= session.testscollected or session.config.option.collectonly
        # The other statuses are an interruption, an internal error and a wrong argument.
        if has_run_all and not has_stopped and exitstatus in (0, 1, 5):
            self.write('{"type": "end"}\n')
