"""One module a resource, with its blueprint `blp` and its schemas. To register one, name it here."""

# In the order of the OpenAPI document. Scoring-only mode serves the second list alone.
WITH_GAMES = [
    "games",
    "turns",
    "scores",
    "seats",
    "events",
    "players",
    "apps",
    "coach",
    "sheet_files",
]
STATELESS = ["rulesets", "scoring", "advice", "sheets", "index", "health"]
