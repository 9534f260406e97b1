"""`kockapoker serve`: granian, and the ASGI front that holds waiting connections."""
