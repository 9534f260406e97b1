"""The use cases. Each reads a game, applies the rules and saves in one transaction, without Flask."""
