"""One module for each resource, with its blueprint `blp` and its schemas.

List a module here to register it.
"""

# This is the order of the OpenAPI document. Scoring-only mode serves only `STATELESS`.
WITH_GAMES = [
    "games",
    "turns",
    "game_scores",
    "seats",
    "matchmaking",
    "events",
    "players",
    "sessions",
    "apps",
    "coach",
    "sheet_files",
]
STATELESS = ["rulesets", "dice_points", "advice", "sheets", "index", "health"]
