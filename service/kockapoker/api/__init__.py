"""HTTP, and nothing else: reading requests, calling `play`, building responses."""
