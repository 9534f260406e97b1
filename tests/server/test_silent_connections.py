import socket

import pytest


@pytest.mark.release
def test_a_connection_that_sends_no_complete_headers_is_closed(public):
    """granian waits for 30 seconds, as docs/limits.md says."""
    silent, unfinished = (socket.create_connection(("127.0.0.1", public.port), timeout=40) for _ in range(2))
    with silent, unfinished:
        unfinished.sendall(b"GET /healthz HTTP/1.1\r\nHost: local")
        assert (silent.recv(100), unfinished.recv(100)) == (b"", b"")
