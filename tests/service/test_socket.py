"""Clients that misbehave, against an app in the test's own process."""

import socket
import threading
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from owl_desktop import __version__
from owl_desktop.control import wire
from owl_desktop.control.app import GetSetting, GetStatus, Pause, SetSetting, StartShift
from owl_desktop.core.errors import OwlError
from owl_desktop.engine import scheduler
from owl_desktop.engine.handlers import HANDLERS
from owl_desktop.service import client, server
from owl_desktop.service.client import Client
from owl_desktop.system import channel
from tests.support.app import RunningApp
from tests.support.waiting import wait_until


@pytest.fixture
def app(qapp, tmp_path):
    with RunningApp(tmp_path) as app:
        yield app


@pytest.fixture
def connect(app):
    def connect():
        end = ends.enter_context(socket.socket(socket.AF_UNIX))
        end.connect(channel.address(app.paths))
        end.settimeout(60)
        return end

    with ExitStack() as ends:
        yield connect


def reply_on(end, command):
    with end.makefile("rb") as stream:
        return wire.decode_response(stream.readline(), command)


def is_served(app):
    return Client(app.paths).send(GetSetting("ttl")).value == 10


@pytest.mark.parametrize("noise", [b"", b"\xff\xfe\0", b"GET / HTTP/1.1\r", b"[]", b'{"version":'])
def test_a_garbled_request_is_refused_in_words(app, connect, noise):
    (end := connect()).sendall(noise + b"\n")
    with pytest.raises(OwlError, match="could not read the request"):
        reply_on(end, Pause())
    assert is_served(app)


def test_an_oversized_request_is_refused_while_others_are_served(app, connect):
    end, piece = connect(), b"x" * (wire.MAX_REQUEST_BYTES // 8 + 1)
    for _ in range(8):
        end.sendall(piece)
        assert is_served(app)
    with pytest.raises(OwlError, match="too large"):
        reply_on(end, Pause())


@pytest.mark.parametrize("sent", [b"", b'{"version":', b"never takes its refusal\n"])
def test_a_crowd_of_stalled_clients_is_thinned_and_keeps_nobody_out(app, connect, sent):
    crowd = []
    for _ in range(100):
        crowd.append(connect())
        with suppress(ConnectionError):
            crowd[-1].sendall(sent)
    assert is_served(app)
    with suppress(ConnectionResetError), crowd[0].makefile("rb") as stream:
        stream.read()  # it returns only because the app has hung up


def test_a_stalled_client_is_hung_up_on_in_the_end(connect, monkeypatch):
    monkeypatch.setattr(server, "_CLIENT_TIMEOUT_MS", 50)
    assert connect().recv(1) == b""


def test_a_request_may_come_byte_by_byte(connect):
    end = connect()
    for byte in wire.encode_request(GetSetting("ttl"), ""):
        end.sendall(bytes([byte]))
    assert reply_on(end, GetSetting("ttl")).value == 10


def test_a_client_that_leaves_early_harms_nobody_and_may_send_its_command_again(app, connect):
    command = StartShift(seconds=3600)  # each one that is carried out extends the last
    ends = [connect() for _ in range(3)]
    for end in ends:
        end.sendall(wire.encode_request(command, "one id"))
    ends.pop(0).close()
    replies = {reply_on(end, command) for end in ends}
    assert replies == set(Client(app.paths).send(GetStatus()).shifts)


def test_a_command_of_another_version_is_refused_and_not_carried_out(app, connect):
    request = wire.encode_request(Pause(), "id").replace(__version__.encode(), b"99.0")
    (end := connect()).sendall(request)
    with pytest.raises(OwlError, match=r"from Owl 99\.0"):
        reply_on(end, Pause())
    assert not app.send(GetStatus()).paused


def test_a_bug_in_a_handler_is_explained_and_what_it_did_is_undone(app, monkeypatch):
    async def pause_and_fail(ctx, command, pause=HANDLERS[Pause]):
        await pause(ctx, command)
        raise ZeroDivisionError

    monkeypatch.setitem(HANDLERS, Pause, pause_and_fail)
    with pytest.raises(OwlError, match="ZeroDivisionError"):
        Client(app.paths).send(Pause())
    assert not app.send(GetStatus()).paused


def test_a_bug_in_every_turn_stops_neither_answers_nor_the_shutdown(app, monkeypatch, caplog):
    monkeypatch.setattr(scheduler.Scheduler, "snapshot", lambda _: 1 / 0)
    assert app.send(GetSetting("ttl")).value == 10
    assert is_served(app)
    app.close()
    assert "ZeroDivisionError" in caplog.text


def test_an_app_that_is_only_busy_is_waited_for(app, monkeypatch):
    looked, look = threading.Event(), Client._refuse_if_app_is_suspended

    async def answer_late(ctx, command, answer=HANDLERS[GetSetting]):
        looked.wait()
        return await answer(ctx, command)

    monkeypatch.setitem(HANDLERS, GetSetting, answer_late)
    monkeypatch.setattr(client, "_SILENCE_SECONDS", 0.05)
    monkeypatch.setattr(
        Client, "_refuse_if_app_is_suspended", lambda self: look(self) or looked.set()
    )
    assert is_served(app)


def test_a_socket_that_a_cleaner_deleted_comes_back(app):
    app.send(SetSetting("safety_pass", "1s"))
    Path(channel.address(app.paths)).unlink()
    wait_until(Client(app.paths).app_is_running)
    assert is_served(app)
