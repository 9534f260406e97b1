"""WSGI middleware, one job a file. It stands outside Flask, so that cached responses pass it too."""
