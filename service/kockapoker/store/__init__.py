"""The schema, queries and transactions, for both SQLite and PostgreSQL."""
