import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from owl_desktop import __version__
from owl_desktop.control import wire
from owl_desktop.control.app import Pause, Quit
from owl_desktop.control.command import Done
from owl_desktop.control.jobs import AddJob, JobOptions, ShowJob
from owl_desktop.core.errors import OwlError
from owl_desktop.engine.handlers import COMMANDS
from tests.support.strategies import quickly, values_of

TEXT = values_of(str)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["id", "name", "x"]), inner),
    max_leaves=5,
)
thoroughly = settings(quickly, max_examples=200)


def request(command, arguments, version=__version__):
    return json.dumps({"version": version, "command": command, "arguments": arguments}).encode()


def is_one_line(message):
    return message.endswith(b"\n") and message.count(b"\n") == 1


def command_or_refusal(line):
    try:
        return wire.decode_request(line, COMMANDS)[0]
    except OwlError as error:
        return error


@pytest.mark.parametrize("kind", COMMANDS.values())
@settings(quickly, max_examples=4)
@given(data=st.data())
def test_every_command_and_its_reply_cross_the_wire_unchanged(kind, data):
    command, reply = data.draw(values_of(kind)), data.draw(values_of(kind.reply_type()))
    there, back = wire.encode_request(command, "an id"), wire.encode_response(reply)
    assert is_one_line(there)
    assert is_one_line(back)
    assert wire.decode_request(there, COMMANDS) == (command, "an id")
    assert wire.decode_response(back, command) == reply


def test_an_option_left_unset_differs_from_one_set_to_nothing():
    for options in (JobOptions(), JobOptions(model=None)):
        command = AddJob(prompt="Go", options=options)
        assert command_or_refusal(wire.encode_request(command, "")) == command


@quickly
@given(TEXT, st.none() | TEXT, st.none() | TEXT)
def test_a_refusal_crosses_the_wire_unchanged(message, field, code):
    line = wire.encode_response(OwlError(message, field=field, code=code))
    with pytest.raises(OwlError) as raised:
        wire.decode_response(line, Pause())
    assert (raised.value.message, raised.value.field, raised.value.code) == (message, field, code)


@thoroughly
@given(st.binary())
def test_noise_is_refused_in_words(noise):
    assert is_one_line(wire.encode_response(command_or_refusal(noise)))
    with pytest.raises(OwlError):
        wire.decode_request(noise, COMMANDS)
    with pytest.raises(OwlError):
        wire.decode_response(noise, ShowJob(1))


@thoroughly
@given(st.sampled_from(sorted(COMMANDS)), ANY_JSON)
def test_any_arguments_give_that_command_or_a_refusal(name, arguments):
    assert isinstance(command_or_refusal(request(name, arguments)), COMMANDS[name] | OwlError)


@thoroughly
@given(st.data())
def test_a_request_with_a_stretch_spoilt_gives_a_command_or_a_refusal(data):
    line = wire.encode_request(AddJob(prompt="née", options=JobOptions(ttl=3)), "id")
    start = data.draw(st.integers(0, len(line)))
    spoilt = line[:start] + data.draw(st.binary(max_size=3)) + line[start + 2 :]
    assert isinstance(command_or_refusal(spoilt), AddJob | OwlError)


def test_endless_nesting_is_refused():
    line = request("Pause", {}).replace(b"{}", b"[" * 200_000)
    assert "could not read" in command_or_refusal(line).message


def test_another_version_is_told_the_way_out_and_may_take_it():
    refusal = command_or_refusal(request("Pause", {}, version="99.0"))
    assert f"is Owl {__version__}, and this command is from Owl 99.0" in refusal.message
    assert "owl quit" in refusal.message
    assert command_or_refusal(request("Quit", {"new": 1}, version="99.0")) == Quit()


def test_the_messages_that_every_version_shares_stay_as_they_are():
    line = b'{"version":"0.1.0","id":"a","command":"Quit","arguments":{}}\n'
    assert wire.encode_request(Quit(), "a") == line.replace(b"0.1.0", __version__.encode())
    assert wire.encode_response(7) == b'{"reply":7,"error":null}\n'


def test_text_that_is_not_utf_8_is_refused_in_words_in_both_directions():
    with pytest.raises(OwlError, match="not valid UTF-8"):
        wire.encode_request(AddJob(prompt="\udcff"), "")
    with pytest.raises(OwlError, match="not valid UTF-8"):
        wire.decode_response(wire.encode_response(Done("\udcff")), Pause())
    with pytest.raises(OwlError, match=r"No file a\?b"):
        wire.decode_response(wire.encode_response(OwlError("No file a\udcffb")), Pause())
