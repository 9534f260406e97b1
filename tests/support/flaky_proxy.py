"""A TCP proxy on this machine that breaks connections at random."""

import random
import select
import socket
import threading
from collections import Counter
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer


class FlakyProxy(ThreadingTCPServer):
    """Drop a share of the requests, and cut as many responses and stream chunks short."""

    daemon_threads = True

    def __init__(self, port, share):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.target, self.share = ("127.0.0.1", port), share
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        # Each kind has its own sequence, so the timing of the others cannot change which ones are dropped.
        self.chances = {kind: random.Random(1) for kind in ("request", "response", "stream")}
        self.dropped = Counter()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class _Connection(BaseRequestHandler):
    def handle(self):
        proxy, client, is_stream = self.server, self.request, False
        with suppress(OSError), socket.create_connection(proxy.target) as service:
            for end in (client, service):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                source = select.select([client, service], [], [])[0][0]
                if not (data := source.recv(65536)):
                    return
                is_stream |= source is client and b"/stream " in data
                kind = "request" if source is client else "stream" if is_stream else "response"
                chance = proxy.chances[kind]
                if chance.random() >= proxy.share:
                    (service if source is client else client).sendall(data)
                    continue
                if source is service:
                    client.sendall(data[: chance.choice([0, chance.randrange(len(data))])])
                proxy.dropped[kind] += 1
                return
