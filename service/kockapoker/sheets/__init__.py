"""Score sheets as files: writing PDF, CSV and text, and reading sheets that were filled on paper."""
