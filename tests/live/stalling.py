"""Requests that stop halfway, as when phones leave the Wi-Fi."""

import socket
import ssl
import time
from contextlib import ExitStack, contextmanager, suppress


def start_request(port, head, authority=None):
    """A connection on which `head`, a request's first line and any headers, has been sent."""
    connection = socket.create_connection(("127.0.0.1", port), timeout=60)
    if authority:
        connection = ssl.create_default_context(cafile=authority).wrap_socket(connection, server_hostname="localhost")
    first, _, headers = head.partition("\n")
    lines = [f"{first} HTTP/1.1", f"Host: localhost:{port}", *headers.splitlines(), "", ""]
    connection.sendall("\r\n".join(lines).encode())
    return connection


@contextmanager
def stalled_requests(port, count, authority=None):
    heads = [
        "POST /accounts/login/\nContent-Type: application/x-www-form-urlencoded\nCookie: csrftoken=" + "a" * 32,
        "POST /api/v1/communities/club/matches/dry-run/\nContent-Type: application/json",
    ]
    with ExitStack() as open_ones:
        connections = [
            open_ones.enter_context(start_request(port, f"{heads[number % 2]}\nContent-Length: 500", authority))
            for number in range(count)
        ]
        for connection in connections:
            connection.sendall(b"{")
        yield connections


def answers_to(connections, seconds):
    """The statuses that come within that time. With any time at all, each connection must have one."""
    deadline, statuses = time.monotonic() + seconds, set()
    for connection in connections:
        connection.settimeout(max(deadline - time.monotonic(), 0.001))
        with suppress(*[] if seconds else [TimeoutError]):
            statuses.add(int(connection.recv(4096).split()[1]))
    return statuses
