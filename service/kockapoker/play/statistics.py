"""Which games count for a player's statistics and the leaderboards."""

from kockapoker.rules.events import Change
from kockapoker.rules.game import SERVER, Game, Seat, Status
from kockapoker.store.db.database import Database, Write
from kockapoker.store.documents import TokenHashes
from kockapoker.store.standings import Result, result_writes, unfinished_writes


def statistics_writes(db: Database, before: Game | None, change: Change, hashes: TokenHashes) -> list[Write]:
    """Return the writes that count a game, if this change has ended it in play."""
    game = change.game
    if not (game.is_over and before and before.status == Status.PLAYING):
        return []
    seats = {seat.player_id: seat for seat in game.seats if seat.player_id and _counts(game, seat, hashes)}
    winners = game.winners() if len(game.seats) > 1 else []
    results = [
        Result(
            player_id,
            game.rules.id,
            game.total(seat),
            int(seat.number in winners),
            game.updated_at,
            hashes.app if seat.number in hashes.app_seats else None,
        )
        for player_id, seat in seats.items()
        if game.status == Status.FINISHED and game.is_full(seat)
    ]
    # A partial sheet that won by forfeit counts neither way, so that wins cannot be farmed.
    unfinished = [
        player_id for player_id, seat in seats.items() if not (game.is_full(seat) or seat.number in winners)
    ]
    return result_writes(db, results) + unfinished_writes(unfinished)


def _counts(game: Game, seat: Seat, hashes: TokenHashes) -> bool:
    """Return whether the game counts for this seat. A test game only counts for an app's own players."""
    is_standard = game.setup.dice_source == SERVER and game.rules.is_standard
    return is_standard and (not game.setup.test or seat.number in hashes.app_seats)
