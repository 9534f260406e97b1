"""How long the service waits for the database."""

# The wait for a lock, a connection, or a place in a thread pool.
PATIENCE = 5
POSTGRES_TIMEOUT_SETTINGS = [
    f"{name} = '{PATIENCE}s'" for name in ("lock_timeout", "idle_in_transaction_session_timeout")
]
