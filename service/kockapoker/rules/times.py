"""Timestamps as RFC 3339 strings in UTC. They have a fixed width, so they sort chronologically."""

from datetime import UTC, datetime, timedelta


def format_timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def add_seconds(moment: str, seconds: float) -> str:
    return format_timestamp(datetime.fromisoformat(moment) + timedelta(seconds=seconds))
