"""What a change to a game adds to its players' statistics and to the leaderboards."""

from kockapoker.rules.events import Change
from kockapoker.rules.game import Game, Seat, Status
from kockapoker.store.db.database import Database, Write
from kockapoker.store.documents import TokenHashes
from kockapoker.store.standings import Result, result_writes


def statistics_writes(db: Database, before: Game | None, change: Change, hashes: TokenHashes) -> list[Write]:
    game = change.game
    if not (game.setup.rated and before and before.status == Status.PLAYING):
        return []
    results = [
        _result(before, game, seat, seat.player_id, hashes.app if seat.number in hashes.app_seats else None)
        for seat in game.seats
        # An app may rate a test game, but only for its own players.
        if seat.player_id and seat.has_played and (not game.setup.test or seat.number in hashes.app_seats)
    ]
    final = [each for each in results if each.games or each.full_sheets or each.unfinished]
    return result_writes(db, final) if final else []


def _result(before: Game, game: Game, seat: Seat, player_id: str, app_id: str | None) -> Result:
    """Return what has become final for a seat through this change."""
    earlier, is_finished = before.seat(seat.number), game.status == Status.FINISHED
    has_filled_sheet = game.is_full(seat) and not before.is_full(earlier)
    return Result(
        player_id,
        game.rules.id,
        game.updated_at,
        games=int(is_finished),
        wins=int(is_finished and len(game.seats) > 1 and seat.number in game.winners()),
        full_sheets=int(has_filled_sheet),
        total=game.total(seat) if has_filled_sheet else 0,
        unfinished=int(_is_unfinished(game, seat) and not _is_unfinished(before, earlier)),
        app_id=app_id,
    )


def _is_unfinished(game: Game, seat: Seat) -> bool:
    return seat.resigned and not game.is_pending_rematch
