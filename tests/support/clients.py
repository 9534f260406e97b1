"""A client for the tests' own servers."""

import httpx


def local_client(**options):
    """Return a client for plain HTTP. It ignores proxies, and skips the slow loading of certificates."""
    return httpx.Client(trust_env=False, verify=False, **options)
