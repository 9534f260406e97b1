"""Estimates of the disk space that rows take, for the storage limit."""

_ROW_OVERHEAD_BYTES = 100  # This covers a row's key and its idempotency record.
_PAGE_FILL_FACTOR = 0.5  # Database pages are often half empty.


def estimate_disk_bytes(content_bytes: int, rows: int = 1) -> int:
    """Return an upper estimate of how much these rows add to the database's files."""
    return round((content_bytes + rows * _ROW_OVERHEAD_BYTES) / _PAGE_FILL_FACTOR)
