"""Finding the client address that a request's limits are counted against."""

import logging
from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address
from wsgiref.types import WSGIEnvironment

log = logging.getLogger(__name__)


class ProxyWarning:
    """Tells the operator, once, that a proxy on this machine seems to be in front of the service."""

    def __init__(self) -> None:
        self._has_warned = False

    def check(self, environ: WSGIEnvironment) -> None:
        if self._has_warned or "HTTP_X_FORWARDED_FOR" not in environ:
            return
        if _is_local(environ.get("REMOTE_ADDR", "")):
            self._has_warned = True
            log.warning(
                "A request from this machine has X-Forwarded-For, but KOCKAPOKER_PROXIES is 0, so all of a "
                "proxy's visitors share one address's limits. Behind a proxy, set KOCKAPOKER_PROXIES=1."
            )


def _is_local(peer: str) -> bool:
    try:
        address = ip_address(peer)
    except ValueError:
        return True  # The peer of a Unix socket has no address.
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def address_of(environ: WSGIEnvironment, proxies: int) -> str:
    return client_address(environ.get("REMOTE_ADDR", ""), environ.get("HTTP_X_FORWARDED_FOR"), proxies)


def client_address(peer: str, forwarded_for: str | None, proxies: int) -> str:
    """Return the client's address. Only the last `proxies` entries of X-Forwarded-For can be trusted."""
    if proxies and forwarded_for:
        hops = forwarded_for.rsplit(",", proxies)
        if len(hops) >= proxies and (forwarded := _normalize_address(hops[-proxies].strip()[:64])):
            return forwarded
    return _normalize_address(peer) or "unknown"


@lru_cache(maxsize=4096)
def _normalize_address(text: str) -> str | None:
    if text.startswith("["):  # Some proxies add the port.
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    if isinstance(address, IPv6Address):
        # One household has a whole /64 network.
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)
