"""Against a scripted compositor, for versions and faults that Debian's compositors lack."""

import socket
import struct
from contextlib import contextmanager

import pytest

from owl_desktop.core.machine import Presence
from tests.support.watching import Watching

BOTH = ("wl_compositor", "org_kde_kwin_idle", "wl_seat", "ext_idle_notifier_v1")


def words(*numbers):
    return struct.pack(f"{len(numbers)}I", *numbers)


def string(text):
    return words(len(text) + 1) + text.encode() + bytes(4 - len(text) % 4)


class Client:
    def __init__(self, stream):
        self._stream = stream

    def request(self):
        target, opcode, size = struct.unpack("IHH", self._stream.read(8))
        return target, opcode, self._stream.read(size - 8)

    def event(self, sender, opcode, body=b""):
        message = struct.pack("IHH", sender, opcode, 8 + len(body)) + body
        # A message may arrive in pieces. An error does not, since Owl hangs up at its header.
        is_error = (sender, opcode) == (1, 0)
        for piece in [message] if is_error else [bytes([byte]) for byte in message]:
            self._stream.write(piece)
            self._stream.flush()


@pytest.fixture
def accept(monkeypatch, tmp_path_factory):
    @contextmanager
    def accept(*interfaces, version=1):
        with server.accept()[0] as connection, connection.makefile("rwb") as stream:
            client = Client(stream)
            assert [client.request(), client.request()] == [(1, 1, words(2)), (1, 0, words(3))]
            for name, interface in enumerate(interfaces, 10):
                client.event(2, 0, words(name) + string(interface) + words(version))
            client.event(3, 0, words(0))
            yield client

    path = str(tmp_path_factory.mktemp("wl") / "socket")
    monkeypatch.setenv("WAYLAND_DISPLAY", path)
    with socket.create_server(path, family=socket.AF_UNIX) as server:
        yield accept


def test_the_standard_protocol_is_preferred_and_followed(accept):
    with Watching(600) as watching, accept(*BOTH) as owl:
        assert owl.request() == (2, 0, words(12) + string("wl_seat") + words(1, 4))
        assert owl.request() == (2, 0, words(13) + string("ext_idle_notifier_v1") + words(1, 5))
        assert owl.request() == (5, 1, words(6, 600_000, 4))
        watching.next(presence=Presence.HERE)
        owl.event(6, 0)
        watching.next(presence=Presence.AWAY)
        owl.event(6, 1)
        watching.next(presence=Presence.HERE)
        watching.watcher.stop()


def test_input_alone_reports_a_return_that_a_video_hides(accept):
    with Watching(600) as watching, accept(*BOTH, version=2) as owl:
        *_, bind, input_alone, usual = (owl.request() for _ in range(4))
        assert bind == (2, 0, words(13) + string("ext_idle_notifier_v1") + words(2, 5))
        assert [input_alone, usual] == [(5, 2, words(6, 600_000, 4)), (5, 1, words(7, 600_000, 4))]
        owl.event(6, 0)
        owl.event(7, 0)
        watching.next(presence=Presence.AWAY)
        owl.event(6, 1)
        watching.next(presence=Presence.HERE)
        assert [owl.request(), owl.request()] == [(7, 0, b""), (5, 1, words(8, 600_000, 4))]
        owl.event(8, 0)
        watching.next(presence=Presence.AWAY)
        watching.watcher.stop()


def test_with_version_1_a_video_that_starts_later_counts_as_a_return(accept):
    def look():
        """Answers Owl's round trip."""
        target, opcode, callback = owl.request()
        assert (target, opcode) == (1, 0)
        owl.event(*struct.unpack("I", callback), 0, words(0))

    with Watching(600) as watching, accept(*BOTH) as owl:
        for _ in range(3):
            owl.request()
        owl.event(6, 0)
        watching.next(presence=Presence.AWAY)
        look()
        assert owl.request() == (5, 1, words(8, 100, 4))
        owl.event(8, 0)
        assert owl.request() == (8, 0, b"")
        look()
        assert owl.request() == (5, 1, words(10, 100, 4))  # and a video keeps this from idling
        assert watching.reports[-1].presence is Presence.AWAY
        look()
        watching.next(presence=Presence.HERE)
        watching.watcher.stop()


@pytest.mark.parametrize(
    ("event", "problem"),
    [((2, 1, words(12)), "removed"), ((1, 0, words(6, 0) + string("no")), "refused")],
)
def test_a_lost_seat_or_an_error_means_unknown(accept, event, problem):
    with Watching(600) as watching, accept(*BOTH) as owl:
        *_, subscription = owl.request(), owl.request(), owl.request()
        assert subscription[0] == 5
        owl.event(6, 0)
        watching.next(presence=Presence.AWAY)
        owl.event(*event)
        assert problem in watching.next(presence=Presence.UNKNOWN).idle_problem


def test_a_compositor_with_no_idle_protocol_means_unknown(accept):
    with Watching(600) as watching, accept("wl_seat"):
        assert "offers neither" in watching.next(presence=Presence.UNKNOWN).idle_problem
