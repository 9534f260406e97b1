"""A real nginx."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

from tests.support.contract import ROOT
from tests.support.hosting import listens
from tests.support.server import free_port, wait_until

SHIPPED = (ROOT / "deploy/nginx.conf").read_text("utf-8")
CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 -subj /CN=test "
    "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
)
AROUND = """
daemon off;
{user}
pid nginx.pid;
worker_processes {workers};
worker_rlimit_nofile 16384;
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
def running_nginx(folder, site, port, workers=1):
    user = "user root;" if os.geteuid() == 0 else ""  # Otherwise its workers could not enter the folder.
    (folder / "nginx.conf").write_text(AROUND.format(user=user, site=site, workers=workers))
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            wait_until(lambda: process.poll() is not None or listens(port))
            assert process.poll() is None, (folder / "error.log").read_text()
            yield process.pid
        finally:
            process.terminate()


@contextmanager
def shipped_nginx(folder, service_port, workers=1, replacements=None):
    """Run deploy/nginx.conf, changing only its addresses, its paths and the keys of `replacements`."""
    plain, secure = free_port(), free_port()
    subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    site = re.sub(r" *listen \[::\].*\n", "", SHIPPED)
    for printed, here in {
        "127.0.0.1:8000": f"127.0.0.1:{service_port}",
        "listen 80": f"listen 127.0.0.1:{plain}",
        "listen 443": f"listen 127.0.0.1:{secure}",
        "/etc/letsencrypt/live/dice.example.org": str(folder),
        "/var/cache/nginx-kockapoker": str(folder / "scores"),
        **(replacements or {}),
    }.items():
        assert printed in site
        site = site.replace(printed, here)
    with running_nginx(folder, site, secure, workers) as pid:
        yield SimpleNamespace(
            folder=folder, plain=plain, port=secure, pid=pid, url=f"https://127.0.0.1:{secure}"
        )
