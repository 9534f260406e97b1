"""Moments as RFC 3339 text in UTC. All have one width, so they sort as they read."""

from datetime import UTC, datetime, timedelta


def format_timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="microseconds").replace("+00:00", "Z")


def add_seconds(moment: str, seconds: float) -> str:
    return format_timestamp(datetime.fromisoformat(moment) + timedelta(seconds=seconds))
