"""Two real processes on one database: two workers on SQLite, two instances on PostgreSQL."""

from contextlib import ExitStack

import psutil

from tests.support.api import Api
from tests.support.server import Server


class Site:
    def __init__(self, folder, database_url, env=None):
        self.database_url = database_url
        self.is_sqlite = database_url.startswith("sqlite")
        if self.is_sqlite:
            self.servers = [Server(folder, database_url, workers=2, env=env)]
        else:
            self.servers = [Server(folder, database_url, env=env) for _ in range(2)]
        self.urls = [self.servers[0].url, self.servers[-1].url]
        self.apis = [Api(url) for url in self.urls]
        self.api, self.other = self.apis

    def __enter__(self):
        with ExitStack() as cleanup:
            for api in self.apis:
                cleanup.enter_context(api)
            for server in self.servers:
                server.launch()
                cleanup.callback(server.kill)
            for server in self.servers:
                server.wait_ready()
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *error):
        self._cleanup.close()
        for server in self.servers:
            assert "Traceback" not in server.log

    def crash(self, servers=None):
        """Kill the servers with SIGKILL, and start them again."""
        servers = servers or self.servers
        for server in servers:
            server.kill()
        for server in servers:
            server.launch()
        for server in servers:
            server.wait_ready()

    def workers(self):
        return [child for server in self.servers for child in psutil.Process(server.process.pid).children()]
