"""Routes for sessions, which let a browser or a phone play as a registered player for a limited time."""

from flask import Response

from kockapoker.api.auth import for_owner
from kockapoker.api.blueprint import Args, Blueprint
from kockapoker.api.schemas import fields
from kockapoker.documents.players import SessionJson, SessionListJson, SessionWithTokenJson
from kockapoker.http.parsers.schemas import Body
from kockapoker.http.responses import json_response
from kockapoker.play import sessions
from kockapoker.play.callers import Caller
from kockapoker.play.service import Service
from kockapoker.store.sessions import Session

blp = Blueprint("Sessions", __name__, description="Short-lived tokens that can only play.")

_DAY_SECONDS = 86400


class SessionInput(Body):
    expires_in = fields.integer(1, 30 * _DAY_SECONDS, "Its lifetime in seconds.", load_default=_DAY_SECONDS)


class AppSessionInput(SessionInput):
    external_id = fields.external_id("The app's own id for the user.", required=True)
    name = fields.name("The name to register a new user under.")


def _created_response(session: Session, token: str) -> Response:
    shown = SessionWithTokenJson(
        id=session.id, token=token, player_id=session.player.id, expires_at=session.expires_at
    )
    return json_response(shown, 201)


@blp.route("/v1/app/sessions", methods=["POST"])
@blp.arguments(AppSessionInput)
@blp.response(201, SessionWithTokenJson, description="The session.")
@for_owner
def create_app_session(body: Args, service: Service, caller: Caller) -> Response:
    """Create a session for an app's user

    Registers the user first if necessary, so that each login needs one call with the app's key. A repeat
    creates another session.
    """
    return _created_response(*sessions.create_for_app(service, caller, **body))


@blp.route("/v1/players/<player_id>/sessions", methods=["POST"])
@blp.arguments(SessionInput, required=False)
@blp.response(201, SessionWithTokenJson, description="The session.")
@for_owner
def create_session(body: Args, service: Service, player_id: str, caller: Caller) -> Response:
    """Create a session

    A session can join and play as the player, but cannot change the player or create games. A player has up
    to 20, and one more revokes the oldest. A repeat creates another session.
    """
    return _created_response(*sessions.create(service, caller, player_id, body["expires_in"]))


@blp.route("/v1/players/<player_id>/sessions")
@blp.response(200, SessionListJson, description="The sessions.")
@for_owner
def list_sessions(service: Service, player_id: str, caller: Caller) -> Response:
    """List a player's sessions

    This needs the player's token or their app's key.
    """
    live = sessions.list_live(service, caller, player_id)
    listed = [SessionJson(id=row.id, created_at=row.created_at, expires_at=row.expires_at) for row in live]
    return json_response(SessionListJson(sessions=listed))


@blp.route("/v1/players/<player_id>/sessions", methods=["DELETE"])
@blp.response(204, description="The sessions were revoked.")
@for_owner
def revoke_all_sessions(service: Service, player_id: str, caller: Caller) -> Response:
    """Revoke all of a player's sessions

    They stop working at once, on every device. A repeat also revokes those that were created since.
    """
    sessions.revoke_all(service, caller, player_id)
    return Response(status=204)


@blp.route("/v1/players/<player_id>/sessions/<session_id>", methods=["DELETE"])
@blp.response(204, description="The session was revoked.")
@for_owner
def revoke_session(service: Service, player_id: str, session_id: str, caller: Caller) -> Response:
    """Revoke a session

    It stops working at once. A session may revoke itself, to log out. A repeat is refused, and changes
    nothing.
    """
    sessions.revoke(service, caller, player_id, session_id)
    return Response(status=204)
