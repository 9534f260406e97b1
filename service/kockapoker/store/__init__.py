"""Tables and transactions, for SQLite and PostgreSQL alike."""
