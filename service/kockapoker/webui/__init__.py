"""The web UI: static files that use only the public API, and the routes that serve them."""
