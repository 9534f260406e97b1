"""WSGI middleware. It wraps Flask, so that cached responses pass through it too."""
