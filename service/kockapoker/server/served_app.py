"""The application as `kockapoker serve` runs it, where nobody adds routes or settings to Flask."""

from flask import Request
from werkzeug.routing import MapAdapter

from kockapoker.app import App


class ServedApp(App):
    def create_url_adapter(self, request: Request | None) -> MapAdapter | None:
        """Flask would parse the Host header twice, though no route or link of ours depends on it."""
        if request is None:
            return None
        return MapAdapter(self.url_map, "localhost", "/", "", "http", request.path, request.method)
