"""The schema, queries and transactions, for SQLite and PostgreSQL alike."""
