"""How long the service waits for the database."""

# This limits the wait for a lock, a connection or a free thread.
DB_TIMEOUT_SECONDS = 5
POSTGRES_TIMEOUT_SETTINGS = [
    f"{name} = '{DB_TIMEOUT_SECONDS}s'" for name in ("lock_timeout", "idle_in_transaction_session_timeout")
]
# A group commit waits this long for a locked row, which is enough for another move to be saved.
SHORT_LOCK_TIMEOUT_MS = 50
