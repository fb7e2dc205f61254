import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from PySide6.QtNetwork import QLocalServer

from owl_desktop.system.channel import address, connect, is_listening
from owl_desktop.system.paths import Paths


def listen(where):
    server = QLocalServer()
    server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
    assert server.listen(where), server.errorString()
    return server


def ask(where, question):
    with connect(where, timeout=60) as stream:
        stream.write(question)
        stream.flush()
        return stream.readline(), stream.read()


@pytest.mark.parametrize("home", ["home", "long" * 40])
def test_the_cli_and_the_app_exchange_long_messages(qtbot, tmp_path, home):
    where = address(Paths.under(tmp_path / home))
    server = listen(where)
    question = b"hoot" * 100_000 + b"\n"
    with ThreadPoolExecutor() as cli:
        answer = cli.submit(ask, where, question)
        qtbot.waitUntil(server.hasPendingConnections, timeout=60_000)
        client = server.nextPendingConnection()
        qtbot.waitUntil(client.canReadLine, timeout=60_000)
        client.write(client.readLine().data().upper())
        client.disconnectFromServer()
        qtbot.waitUntil(answer.done, timeout=60_000)
    server.close()
    assert answer.result() == (question.upper(), b"")


def test_an_app_that_does_not_answer_times_out(qapp, tmp_path):
    where = address(Paths.under(tmp_path))
    server = listen(where)
    with connect(where, timeout=0.1) as stream, pytest.raises(TimeoutError):
        stream.readline()
    server.close()


def test_an_app_is_listening_from_its_start_to_its_end(qapp, tmp_path):
    where = address(Paths.under(tmp_path))
    assert not is_listening(where, 60)
    server = listen(where)
    assert is_listening(where, 60)
    # On Windows, a client that comes and goes can fail the start of the server.
    assert server.waitForNewConnection(0)[0] == (sys.platform != "win32")
    server.close()
    assert not is_listening(where, 60)


def test_no_app_is_an_error_at_once(tmp_path):
    with pytest.raises(FileNotFoundError):
        connect(address(Paths.under(tmp_path)), timeout=None)


@pytest.mark.parametrize("home", ["home", "long" * 40])
def test_the_address_depends_on_the_home_alone(monkeypatch, tmp_path, home):
    before = address(Paths.under(tmp_path / home))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    assert address(Paths.under(tmp_path / home)) == before
    assert address(Paths.under(tmp_path / f"{home}2")) != before
