"""The use cases. Each reads, asks the rules, and saves in one transaction. No Flask here."""
