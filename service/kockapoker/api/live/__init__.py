"""Responses that wait for a game to change: event streams and long polls."""
