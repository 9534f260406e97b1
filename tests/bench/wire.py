"""The load client's connections: bare asyncio protocols that read no more of a response than they must.

The client shares the machine with the server, so whatever it spends is taken from the side that it measures.
"""

import asyncio
import re
import struct
from time import perf_counter

HOST = "127.0.0.1"


class Broken(Exception):
    """A part of the benchmark did not work, so it has no figures."""


def request(method, path, headers="", body=""):
    length = f"Content-Length: {len(body.encode())}\r\n" if method == "POST" else ""
    return f"{method} {path} HTTP/1.1\r\nHost: {HOST}\r\n{headers}{length}\r\n{body}".encode()


def bearer(token):
    return f"Authorization: Bearer {token}\r\n"


class Connection(asyncio.Protocol):
    """A connection with one request in flight at a time."""

    @classmethod
    async def open(cls, port):
        return (await asyncio.get_running_loop().create_connection(cls, HOST, port))[1]

    def connection_made(self, transport):
        self.transport = transport
        self.unread = b""
        self.loop = asyncio.get_running_loop()
        self.response = None

    def connection_lost(self, error):
        self.fail("the server closed a connection")

    def ask(self, message):
        self.response = self.loop.create_future()
        if self.transport.is_closing():
            self.fail("the server closed a connection")
        else:
            self.transport.write(message)
        return self.response

    def reply(self, value):
        if self.response and not self.response.done():
            self.response.set_result(value)

    def fail(self, reason):
        if self.response and not self.response.done():
            self.response.set_exception(Broken(reason))

    def close(self):
        self.transport.close()


class Http(Connection):
    """A keep-alive HTTP/1.1 connection. `ask` returns the body of a success, and raises otherwise."""

    LENGTH = re.compile(rb"\r\ncontent-length: (\d+)", re.IGNORECASE)

    def data_received(self, data):
        self.unread += data
        head, blank, body = self.unread.partition(b"\r\n\r\n")
        if not blank:
            return
        length = self.LENGTH.search(head)
        if not length:
            self.fail(f"an answer came without Content-Length: {head!r}")
        elif len(body) == int(length[1]):
            self.unread = b""
            if head.startswith(b"HTTP/1.1 20"):
                self.reply(body)
            else:
                self.fail(f"a request was refused: {head.splitlines()[0].decode()} {body.decode()}")


class Stream(Connection):
    """A server-sent event stream. `heard` maps each event's number to its arrival time."""

    ID = re.compile(rb"^id: ?(\d+)(-game)?$", re.MULTILINE)

    @classmethod
    async def watch(cls, port, game_id):
        """Open a stream, and return once the current game has arrived."""
        stream = await cls.open(port)
        stream.heard, stream.version, stream.awaited = {}, 0, 1
        await stream.ask(request("GET", f"/v1/games/{game_id}/stream"))
        return stream

    async def reach(self, version):
        if self.version < version:
            self.awaited = version
            await self.ask(b"")

    def data_received(self, data):
        now = perf_counter()
        if data.startswith(b"HTTP/1.1 ") and not data.startswith(b"HTTP/1.1 200"):
            self.fail(f"a stream was refused: {data.decode()}")
        lines, _, self.unread = (self.unread + data).rpartition(b"\n")
        for number, whole_game in self.ID.findall(lines):
            self.version = int(number)
            if not whole_game:
                self.heard[self.version] = now
        if self.version >= self.awaited:
            self.reply(None)


class SocketIo(Connection):
    """socket.io over a WebSocket. `ask` takes a `frame`, and returns the next message."""

    UPGRADE = request(
        "GET",
        "/socket.io/?EIO=4&transport=websocket",
        "Connection: Upgrade\r\nUpgrade: websocket\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: a29ja2Fwb2tlci1iZW5jaA==\r\n",
    )
    PING, PONG = b"2", "3"
    upgraded = False

    @classmethod
    async def join(cls, port, namespace):
        socket = await cls.open(port)
        await socket.ask(cls.UPGRADE)
        await socket.ask(cls.frame(f"40{namespace},"))
        return socket

    @staticmethod
    def frame(text):
        """Return a WebSocket frame. Its mask is all zeros, which leaves the text unchanged."""
        data = text.encode()
        if len(data) < 126:
            return struct.pack("!BBI", 0x81, 0x80 | len(data), 0) + data
        return struct.pack("!BBHI", 0x81, 0x80 | 126, len(data), 0) + data

    def data_received(self, data):
        self.unread += data
        if not self.upgraded:
            _, blank, frames = self.unread.partition(b"\r\n\r\n")
            if not blank:
                return
            self.upgraded, self.unread = True, frames
        while len(self.unread) >= 2:
            size = self.unread[1]
            start = {126: 4, 127: 10}.get(size, 2)
            end = start + (int.from_bytes(self.unread[2:start]) if start > 2 else size)
            if len(self.unread) < end:
                return
            message, self.unread = self.unread[start:end], self.unread[end:]
            if message == self.PING:
                self.transport.write(self.frame(self.PONG))
            else:
                self.reply(message)
