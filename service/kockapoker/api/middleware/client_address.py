"""Which address a request counts against."""

from functools import lru_cache
from ipaddress import IPv6Address, IPv6Network, ip_address
from wsgiref.types import WSGIEnvironment


def address_of(environ: WSGIEnvironment, proxies: int) -> str:
    return client_address(environ.get("REMOTE_ADDR", ""), environ.get("HTTP_X_FORWARDED_FOR"), proxies)


def client_address(peer: str, forwarded_for: str | None, proxies: int) -> str:
    """Each proxy appends the address that it saw, so only the last `proxies` entries can be trusted."""
    if proxies and forwarded_for:
        hops = forwarded_for.rsplit(",", proxies)
        if len(hops) >= proxies and (forwarded := _counted_as(hops[-proxies].strip()[:64])):
            return forwarded
    return _counted_as(peer) or "unknown"


@lru_cache(maxsize=4096)
def _counted_as(text: str) -> str | None:
    if text.startswith("["):  # some proxies add the port
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    if isinstance(address, IPv6Address):
        # One household has a whole /64.
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
    return str(address)
