"""Long polls, which wait and then send one response."""

from abc import abstractmethod
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Response, request

from kockapoker.api.live.watch import Watch
from kockapoker.http.context import state
from kockapoker.http.errors import problem_response
from kockapoker.http.middleware.cache import join_body
from kockapoker.rules.errors import ApiError, Unavailable


class LongPoll(Watch):
    def __init__(self, topics: list[str], wait: int) -> None:
        super().__init__(state(), topics, wait)
        self._environ = request.environ
        self.start_response: StartResponse | None = None  # Only a `DeferredResponse` sets this.

    def end(self) -> bytes:
        return self._send(self._response())

    _on_deadline = end

    def _read_changes(self) -> bytes:
        try:
            has_news = self._poll()
        except Unavailable:
            raise
        except ApiError as error:  # For example, the token was revoked or the player was erased.
            return self._send(problem_response(error, self._environ))
        return self.end() if has_news else b""

    def _send(self, response: Response) -> bytes:
        self.done = True
        if self.start_response is None:
            return response.get_data()
        return join_body(response(self._environ, self.start_response))

    @abstractmethod
    def _poll(self) -> bool:
        """Read the database, and return whether the wait is over."""

    @abstractmethod
    def _response(self) -> Response:
        """Return the response for what was read last."""


class DeferredResponse(Response):
    """A response whose status and headers come later. WSGI allows starting a response at its first chunk."""

    def __init__(self, poll: LongPoll) -> None:
        super().__init__()
        self._poll = poll

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Watch:
        self._poll.start_response = start_response
        return self._poll
