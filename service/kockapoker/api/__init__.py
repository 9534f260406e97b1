"""HTTP, and nothing else: reading requests, calling `play`, shaping answers."""
