"""A real nginx."""

import os
import shutil
import subprocess
from contextlib import contextmanager

from tests.support.hosting import listens
from tests.support.server import wait_until

AROUND = """
daemon off;
{user}
pid nginx.pid;
events {{}}
http {{
    access_log access.log;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    {site}
}}
"""


@contextmanager
def running_nginx(folder, site, port):
    user = "user root;" if os.geteuid() == 0 else ""  # or its workers could not enter the folder
    (folder / "nginx.conf").write_text(AROUND.format(user=user, site=site))
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            wait_until(lambda: process.poll() is not None or listens(port))
            assert process.poll() is None, (folder / "error.log").read_text()
            yield
        finally:
            process.terminate()
