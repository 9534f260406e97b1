"""How long the service waits for the database."""

# The wait for a lock, a connection, or a place in a thread pool.
DB_TIMEOUT_SECONDS = 5
POSTGRES_TIMEOUT_SETTINGS = [
    f"{name} = '{DB_TIMEOUT_SECONDS}s'" for name in ("lock_timeout", "idle_in_transaction_session_timeout")
]
