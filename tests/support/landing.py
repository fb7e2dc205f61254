"""A Project whose one check is a rule: a file `uses-X` needs the file `X`."""

from tests.support.repositories import commit, git

RULE = 'for f in uses-*; do [ ! -e "$f" ] || ls "${f#uses-}" || exit 1; done'


class Api:
    def __init__(self, owl):
        self.owl, self.path, self._log = owl, owl.folder / "api", owl.folder / "checked"
        self._log.touch()
        commit(self.path, {"lib": "lib\n"})
        check = f"git rev-parse HEAD^{{tree}} >> {self._log}; {RULE}"
        owl("project", "set", "api", "--check", check)

    def jobs(self, *scripts, options=()):
        ids = [self.owl.add(f"Job {n}", *options, does=does) for n, does in enumerate(scripts)]
        for job_id in ids:
            self.owl("start", job_id, "--wait", status=None)
        return ids

    @property
    def checked(self):
        return self._log.read_text().split()

    def git(self, *args):
        return git(self.path, *args)

    def evidence(self, job_id):
        return {each["code"]: each["text"] for each in self.owl.job(job_id)["evidence"]}

    def states(self, *ids):
        return [self.owl.job(job_id)["state"] for job_id in ids]
