"""A server for a Run to start."""

import socket
import sys

from tests.support.waiting import wait_until

# Takes the file to write its port to.
SERVES = f"""{sys.executable} -ISc 'import socket, sys, time
server = socket.create_server(("127.0.0.1", 0))
client = socket.create_connection(server.getsockname())
open(sys.argv[1], "w").write(str(server.getsockname()[1]))
time.sleep(600)'"""


def port_in(file):
    return int(wait_until(lambda: file.exists() and file.read_text(), "the server"))


def is_free(port):
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True
