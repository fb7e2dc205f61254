import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

from owl_desktop.core.accounts import Account, FaultKind, SignIn
from owl_desktop.core.limits import MAX_RUN_LOG_BYTES, MIB
from owl_desktop.core.runs import Cause
from owl_desktop.runs.execution.lines import Lines
from owl_desktop.runs.execution.output import capture
from owl_desktop.runs.orders import UsageSeen
from owl_desktop.system.secrets import Secrets

SECRET = "sk-planted-0123456789"
USAGE = """'{"owl":"usage","window":"weekly","percent":5}'"""


@pytest.mark.parametrize(
    "flood",
    [
        "yes $(printf %09999d 0) | head -c 500000000",
        "head -c 50000000 /dev/zero | tr '\\0' x",
        "printf '\\377\\376\\0\\303'",
    ],
    ids=["500 MB", "a 50 MB line", "not UTF-8"],
)
def test_any_output_is_logged_in_flat_memory_and_bounded_space(bench, flood):
    job = bench.add()

    tracemalloc.start()
    ending = job.run(f"echo first; {flood}; echo; echo {USAGE}; echo last; touch x")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert ending.cause is Cause.PASSED
    assert any(isinstance(event, UsageSeen) for event in job.events)
    assert peak < 48 * MIB
    assert job.log.stat().st_size <= MAX_RUN_LOG_BYTES
    with job.log.open("rb") as log:
        assert log.readline() == b"first\n"
        log.seek(-5, 2)
        assert log.read() == b"last\n"
    job.log.unlink()


def test_a_log_is_bounded_while_it_is_written(tmp_path):
    log = tmp_path / "agent.log"

    with capture(log, tmp_path, None) as output, output.spool.open("ab", buffering=0) as agent:
        for number in range(260):
            agent.write(f"{number:<{MIB - 1}}\n".encode())
            while output.take() is not None:
                assert log.stat().st_size <= MAX_RUN_LOG_BYTES
            assert agent.tell() <= MAX_RUN_LOG_BYTES + MIB

    with log.open() as lines:
        words = [line.strip() for line in lines if line.strip()]
    log.unlink()
    assert words[:100] == [str(number) for number in range(100)]
    assert "left out" in words[100]
    assert words[101:] == [str(number) for number in range(180, 260)]


def test_a_secret_split_between_writes_is_redacted(tmp_path):
    log = tmp_path / "agent.log"

    with capture(log, tmp_path, SECRET) as output, output.spool.open("ab", buffering=0) as agent:
        for byte in f"s{SECRET}{SECRET} sk-pl".encode():
            agent.write(bytes([byte]))
            output.take()
        list(output.finish())

    assert log.read_text() == "s[secret][secret] sk-pl"


def test_an_event_in_a_flood_of_lines_is_still_read():
    lines = []

    Lines(lines.append).feed(b"y\n" * 50_000 + b'{"event": 1}\n' + b"y\n" * 50_000)

    assert b'{"event": 1}\n' in lines
    assert len(lines) < 10_000


def with_token(command):
    return Account(id=1, name="work", driver="command", command=command, sign_in=SignIn.TOKEN)


def test_a_secret_is_read_once_and_reaches_only_the_agent(bench, monkeypatch):
    reads = []
    monkeypatch.setattr(Secrets, "get", lambda self, name: reads.append(name) or SECRET)
    bench.configure(setup=("env",), checks=("env; cat .owl/handoff.md; ! test -f x",))
    account, job = with_token('echo "key $OWL_SECRET" | tee .owl/handoff.md; touch x'), bench.add()

    bench.workshop.load_secret(account)
    endings = [job.run(account=account) for _ in range(2)]

    assert len(reads) == 1
    assert job.log.read_text() == "key [secret]\n"
    assert "OWL_SECRET" not in endings[0].checks[0].output.replace("[secret]", "")
    assert SECRET not in repr(endings)
    for file in bench.paths.logs.rglob("*.*"):
        assert SECRET not in file.read_text(), file


def test_a_secret_that_cannot_be_read_is_a_fault_of_the_sign_in(bench):
    account = with_token("touch x")

    ending = bench.add().run(account=account)

    assert (ending.cause, ending.changes) == (Cause.SIGN_IN, None)
    assert "keyring" in ending.detail
    assert bench.workshop.probe(account).fault.kind is FaultKind.SIGN_IN


ON_A_SMALL_DISK = """
import subprocess, sys
from pathlib import Path
from tests.support.repositories import make_repository
from tests.support.workbench import Workbench

disk = Path(sys.argv[1])
subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "none", disk], check=True)
job = Workbench(disk, make_repository(disk / "api")).add()
print(job.run('echo x > x; cat /dev/zero > "$SIGNALS/filler"; ' + sys.argv[2]).cause)
print(job.run("true").cause)
(disk / "filler").unlink()
print(job.run("true").cause, *job.changed)
"""


@pytest.mark.parametrize("then", ["exit 0", "exit 1", "sleep 600"])
def test_a_full_disk_interrupts_and_the_work_goes_on_once_there_is_room(tmp_path, then):
    own_mounts = ["unshare", "--map-root-user", "--mount"]
    argv = [*own_mounts, sys.executable, "-c", ON_A_SMALL_DISK, tmp_path, then]

    done = subprocess.run(argv, capture_output=True, text=True, cwd=Path(__file__).parents[3])

    assert done.stdout.splitlines() == ["disk_full", "disk_full", "passed x"], done.stderr
