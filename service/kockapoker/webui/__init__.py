"""The web UI: static files that use nothing but the public API, and the routes that serve them."""
