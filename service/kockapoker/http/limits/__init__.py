"""Limits on what one client may use: CPU time, request rates, storage, request sizes and open streams."""
