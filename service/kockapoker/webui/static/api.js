// Every API call that the web UI makes. URLs are relative, so they also work under a proxy's path.

import { poll, request } from "./http.js";
import { language } from "./texts.js";

const POLL_SECONDS = 15;
const EVENTS_PER_PAGE = 500;

const url = (path, query = {}) => `${path}?${new URLSearchParams({ ...query, lang: language })}`;
const gameUrl = (id, path = "", query = {}) => url(`v1/games/${encodeURIComponent(id)}${path}`, query);
const bearer = (token) => ({ Authorization: `Bearer ${token}` });

/** Returns a random token. Browsers don't offer crypto.randomUUID over plain http on a home network. */
export function randomToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Sends a move. Idempotency-Key makes a retry safe, and If-Match ties it to the version the player saw. */
function move(method, game, token, path, body) {
  const headers = { ...bearer(token), "Idempotency-Key": randomToken(), "If-Match": `"${game.version}"` };
  return request(method, gameUrl(game.id, path), { headers, body });
}

/** Sends a change that stays valid whatever the other players have done in the meantime. */
function change(method, game, token, path, body) {
  const headers = { ...bearer(token), "Idempotency-Key": randomToken() };
  return request(method, gameUrl(game.id, path), { headers, body });
}

// The index may be cached for an hour, which would hide a change of the server's settings.
export const index = () => request("GET", "v1", { headers: { "Cache-Control": "no-cache" } });
export const rulesets = () => request("GET", url("v1/rulesets"));
/** Fetches a rule set. `game` may be any object with `ruleset` and `house_rules`. */
export const rulesOf = (game) => request("GET", url(`v1/rulesets/${game.ruleset}`, game.house_rules ?? {}));
export const scores = (game, dice) =>
  request("GET", url("v1/scores", { dice, ruleset: game.ruleset, ...game.house_rules, explain: true }));

// Because the client chooses the token, a create or join that is sent twice gets the same game or seat.
export const create = (body) =>
  request("POST", url("v1/games"), { body: { ...body, token: randomToken() }, expectsBusy: true });
export const join = (id, body) => request("POST", gameUrl(id, "/players"), { body });
export const findInvite = (code) => request("GET", url(`v1/invites/${encodeURIComponent(code)}`));

export const game = (id) => request("GET", gameUrl(id));
/** Fetches a game that may have been removed, in which case it returns null. */
export const findGame = (id) =>
  game(id).catch((error) => (error.code === "not_found" ? null : Promise.reject(error)));
export const rights = (id, token) => request("GET", gameUrl(id, "/me"), { headers: bearer(token) });
export const turnWith = (game, dice) => request("GET", gameUrl(game.id, "/turns/current", { dice }));
export const events = (id, after) =>
  request("GET", gameUrl(id, "/events", { after, limit: EVENTS_PER_PAGE }));
export const nextEvents = (id, after) =>
  poll(gameUrl(id, "/events", { after, wait: POLL_SECONDS }), POLL_SECONDS);

export const roll = (game, token, body) => move("POST", game, token, "/turns/current/rolls", body);
export const write = (game, token, body) => move("POST", game, token, "/scores", body);
export const undo = (game, token, turn) => move("DELETE", game, token, `/scores/${turn}`);
export const correct = (game, token, { turn, ...body }) => move("PUT", game, token, `/scores/${turn}`, body);
export const previewCorrection = (game, token, { turn, ...body }) =>
  request("PUT", gameUrl(game.id, `/scores/${turn}`, { dry_run: true }), { headers: bearer(token), body });
// These need If-Match. If delayed, they could start with other players, remove the next guest in that seat,
// or end a game that has begun.
export const start = (game, token) => move("POST", game, token, "/start");
export const free = (game, token, seat) => move("DELETE", game, token, `/players/${seat}`);
export const abandonLobby = (game, token) => move("DELETE", game, token, "");

export const resign = (game, token, seat) => change("DELETE", game, token, `/players/${seat}`);
export const rename = (game, token, { seat, name }) =>
  change("PATCH", game, token, `/players/${seat}`, { name });
export const addPlayer = (game, token, name) => change("POST", game, token, "/players", { name });
export const recoverSeat = (game, token, seat) => change("POST", game, token, `/players/${seat}/token`);
export const setClock = (game, token, seconds) => change("PATCH", game, token, "", { turn_seconds: seconds });
export const abandon = (game, token) => change("DELETE", game, token, "");
export const rematch = (game, token, body) => change("POST", game, token, "/rematch", body);

export const advice = (game, dice) =>
  request("GET", gameUrl(game.id, "/advice", dice && { dice }), { expectsBusy: true });
export const review = (game) => request("GET", gameUrl(game.id, "/review"), { expectsBusy: true });

export const qrCode = (text) => request("POST", url("table/qr"), { body: { text } });
export const sheetUrl = ({ id, created_at }) =>
  gameUrl(id, "/sheet.pdf", { utc_offset: -new Date(created_at).getTimezoneOffset() });
export const blankSheetUrl = ({ ruleset, house_rules }) =>
  url("v1/sheets/blank.pdf", { ruleset, ...house_rules });
