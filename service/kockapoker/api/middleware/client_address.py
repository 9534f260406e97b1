"""Finding the client address that a request's limits are counted against."""

from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address
from wsgiref.types import WSGIEnvironment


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
