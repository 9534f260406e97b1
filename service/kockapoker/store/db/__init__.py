"""Database access for SQLite and PostgreSQL: engines, connections, errors, locking and group commit."""
