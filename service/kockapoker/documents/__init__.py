"""The JSON that clients see: each type beside its serializer. `rules/json_types.py` explains the types."""
