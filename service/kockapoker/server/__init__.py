"""`kockapoker serve`: granian, and an ASGI adapter that holds waiting connections without threads."""
