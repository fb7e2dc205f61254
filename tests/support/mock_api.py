"""What the stand-ins for the model APIs share: the steps of a scenario, and a loopback server."""

import json
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from owl_desktop.agents.probing import PROBE_PROMPT


@dataclass(frozen=True)
class Usage:
    """A subscription's windows, in percent.

    With `overage`, requests are being paid for past a limit, and with `credits` below any limit.
    """

    five_hour: float = 12
    weekly: float = 34
    overage: bool = False
    credits: bool = False
    plan: str = "plus"  # ChatGPT's
    five_hour_resets_at: int = field(default_factory=lambda: int(time.time()) + 7200)
    weekly_resets_at: int = field(default_factory=lambda: int(time.time()) + 300_000)


@dataclass(frozen=True, kw_only=True)
class Step:
    """One response of the model."""

    usage: Usage | None = None  # the subscription's usage from this response on
    input_tokens: int = 100
    gate: threading.Event | None = None  # the response waits until this is set


@dataclass(frozen=True)
class Say(Step):
    """Ends the turn."""

    text: str = "Done."


@dataclass(frozen=True)
class Shell(Step):
    command: str


@dataclass(frozen=True)
class Create(Step):
    """Writes a new file with the tool's own editor. The path may be relative to the worktree."""

    path: str
    text: str


@dataclass(frozen=True)
class Call(Step):
    """Calls a tool that only one of the Agents has."""

    tool: str
    input: dict | str
    namespace: str = ""  # Codex has one for each MCP server


@dataclass(frozen=True)
class Refuse(Step):
    status: int
    message: str


@dataclass(frozen=True)
class Limit(Step):
    """The five-hour window is used up."""

    resets_at: int = field(default_factory=lambda: int(time.time()) + 3600)


@dataclass(frozen=True)
class ModelLimit(Step):
    """The limit of the model that was asked for is used up. With `overage`, it is paid for."""

    resets_at: int = field(default_factory=lambda: int(time.time()) + 3600)
    overage: bool = False


def answer_steps(tool, answer, **fields):
    """The steps with which a model gives that tool an answer in a form."""
    if tool == "claude":
        return Call("StructuredOutput", answer, **fields), Say()
    return (Say(json.dumps(answer), **fields),)


UNAUTHORIZED = Refuse(401, "The credential has expired")
OUTAGE = Refuse(500, "Internal server error")


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict[str, str]
    body: dict

    @property
    def text(self):
        """The body as JSON, to search for what the model was told."""
        return json.dumps(self.body, ensure_ascii=False)

    @property
    def credential(self):
        return self.headers.get("x-api-key") or self.headers.get("authorization", "").split(" ")[-1]


class MockApi(ThreadingHTTPServer):
    """Plays steps to an Agent. Every attribute may be changed while it serves.

    Each request takes the next step, and the last step repeats. Probes take none.
    While `trouble` is set to a `Refuse` or a `Limit`, it answers everything, probes included.
    """

    model_path: str

    def __init__(self, *steps, usage=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.usage = usage
        self.trouble = None
        self.requests = []  # for the model, from Agents
        self.probes = []
        self._lock = threading.Lock()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self.serve_forever, args=(0.02,))
        self.play(*steps)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        """Connections are refused from now on, as when the network is down."""
        self._closing.set()
        self.shutdown()
        self._thread.join()
        self.server_close()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server_port}"

    def play(self, *steps):
        """Replaces the steps that are left."""
        with self._lock:
            self._steps = list(steps or [Say()])

    def respond(self, step, request):
        """Returns the status, the headers, and a JSON object or a list of events to stream."""
        raise NotImplementedError

    def look_up(self, request):
        """Answers, as `respond` does, a request that is not for the model."""
        return 404, {}, {"error": {"type": "not_found_error", "message": "Not part of the mock"}}

    def answer(self, method, request):
        if method != "POST" or not request.path.endswith(self.model_path):
            return self.look_up(request)
        step = self._take_step(request)
        while step.gate and not step.gate.wait(0.02) and not self._closing.is_set():
            pass
        self.usage = step.usage or self.usage
        return self.respond(step, request)

    def _take_step(self, request):
        with self._lock:
            if PROBE_PROMPT in request.text:
                self.probes.append(request)
                return self.trouble or Say("ok")
            self.requests.append(request)
            return self.trouble or (self._steps.pop(0) if self._steps[1:] else self._steps[0])

    def handle_error(self, request, client_address):
        """Agents are killed in mid-request on purpose, so a lost connection is no error."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        """Requests are recorded on the server instead."""

    def _body(self):
        if self.headers.get("transfer-encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("content-length", 0)))
        raw = b""
        while size := int(self.rfile.readline(), 16):
            raw += self.rfile.read(size + 2)[:size]
        self.rfile.readline()
        return raw

    def _serve(self):
        raw = self._body()
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = json.loads(raw) if raw.startswith(b"{") else {}
        request = Request(urlsplit(self.path).path, headers, body)
        self._send(*self.server.answer(self.command, request))

    do_GET = do_HEAD = do_PATCH = do_POST = _serve

    def _send(self, status, headers, payload):
        if isinstance(payload, list):
            kind = "text/event-stream"
            text = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in payload)
        else:
            kind, text = "application/json", json.dumps(payload)
        framing = {"content-type": kind, "content-length": len(text), "connection": "close"}
        self.send_response(status)
        for name, value in (headers | framing).items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(text.encode())
