"""Parsers that turn a request's query string and body into the data that a schema loads."""
