"""Requests whose responses are read later, slowly or never."""

import json
import socket
from http.client import HTTPResponse
from itertools import takewhile
from select import select
from typing import Any, NamedTuple


class Message(NamedTuple):
    id: str
    name: str
    data: Any


class Call:
    """A request that is sent at once. `narrow` keeps the kernel from buffering much of the response."""

    def __init__(self, server, path, headers=None, method="GET", body=None, narrow=False):
        self.socket = socket.socket()
        self.socket.settimeout(40)  # This only keeps a broken test from hanging.
        if narrow:
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
            self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
        self.socket.connect(("127.0.0.1", server.port))
        content = b"" if body is None else json.dumps(body).encode()
        headers = {"Host": "test", "Content-Length": len(content)} | (headers or {})
        lines = [f"{method} {path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items())]
        self.socket.sendall("\r\n".join([*lines, "", ""]).encode() + content)
        self._response = HTTPResponse(self.socket, method=method)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()

    def close(self):
        self._response.close()
        self.socket.close()

    @property
    def is_answered(self):
        return bool(select([self.socket], [], [], 0)[0])

    @property
    def response(self):
        self._response.begin()
        return self._response

    def json(self, status=200):
        with self:
            body = self.response.read()
        assert self.response.status == status, body
        return json.loads(body)


class Stream(Call):
    def __init__(self, server, table, last_id=None, **options):
        headers = {} if last_id is None else {"Last-Event-ID": last_id}
        super().__init__(server, f"{table.path}/stream", headers, **options)
        self._unread = b""

    def block(self):
        """Read up to the next empty line. Return None at a clean end, and raise on a broken connection."""
        while b"\n\n" not in self._unread:
            if not (piece := self.response.read1()):
                assert self._unread == b""
                return None
            self._unread += piece
        block, _gap, self._unread = self._unread.partition(b"\n\n")
        return block.decode()

    def __iter__(self):
        return self

    def __next__(self):
        while (block := self.block()) is not None:
            if not block.startswith(":"):
                return parse(block)
        raise StopIteration

    def until(self, version):
        """Return the messages that come before the full game of this version."""
        return list(takewhile(lambda message: message.id != f"{version}-game", self))


def parse(block):
    fields = dict(line.split(": ", 1) for line in block.split("\n"))
    assert list(fields) == ["id", "event", "data"]
    return Message(fields["id"], fields["event"], json.loads(fields["data"]))


def events_in(messages):
    return [message.data for message in messages if message.name != "game"]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}
