// Every call that the table makes. Addresses are relative, so it also works under a proxy's path.

import { poll, request } from "./http.js";
import { language } from "./texts.js";

const POLL_SECONDS = 15;
const EVENTS_A_PAGE = 500;

const url = (path, query = {}) => `${path}?${new URLSearchParams({ ...query, lang: language })}`;
const gameUrl = (id, path = "", query = {}) => url(`v1/games/${encodeURIComponent(id)}${path}`, query);
const bearer = (token) => ({ Authorization: `Bearer ${token}` });

/** Not crypto.randomUUID, which browsers withhold on plain http in a home network. */
export function randomToken() {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** The key makes a retry harmless, and If-Match pins the move to the game that the player saw. */
function move(method, game, token, path, body) {
  const headers = { ...bearer(token), "Idempotency-Key": randomToken(), "If-Match": `"${game.version}"` };
  return request(method, gameUrl(game.id, path), { headers, body });
}

/** For changes that hold whatever the others did meanwhile. */
function change(method, game, token, path, body) {
  const headers = { ...bearer(token), "Idempotency-Key": randomToken() };
  return request(method, gameUrl(game.id, path), { headers, body });
}

export const rulesets = () => request("GET", url("v1/rulesets"));
/** `game` may be any { ruleset, house_rules }. */
export const rulesOf = (game) => request("GET", url(`v1/rulesets/${game.ruleset}`, game.house_rules ?? {}));
export const scores = (game, dice) =>
  request("GET", url("v1/scores", { dice, ruleset: game.ruleset, ...game.house_rules, explain: true }));

// With a token of its own, a creation or a join that is sent twice gets the same game or seat.
export const create = (body) =>
  request("POST", url("v1/games"), { body: { ...body, token: randomToken() }, patient: true });
export const join = (id, body) => request("POST", gameUrl(id, "/players"), { body });

export const game = (id) => request("GET", gameUrl(id));
export const rights = (id, token) => request("GET", gameUrl(id, "/me"), { headers: bearer(token) });
export const turnWith = (game, dice) => request("GET", gameUrl(game.id, "/turns/current", { dice }));
export const events = (id, after) => request("GET", gameUrl(id, "/events", { after, limit: EVENTS_A_PAGE }));
export const nextEvents = (id, after) =>
  poll(gameUrl(id, "/events", { after, wait: POLL_SECONDS }), POLL_SECONDS);

export const roll = (game, token, body) => move("POST", game, token, "/turns/current/rolls", body);
export const write = (game, token, body) => move("POST", game, token, "/scores", body);
export const undo = (game, token, turn) => move("DELETE", game, token, `/scores/${turn}`);
export const correct = (game, token, { turn, ...body }) => move("PUT", game, token, `/scores/${turn}`, body);
// Sent late, these could start with other players, hit the next guest in that seat, or end a running game.
export const start = (game, token) => move("POST", game, token, "/start");
export const free = (game, token, seat) => move("DELETE", game, token, `/players/${seat}`);
export const callOff = (game, token) => move("DELETE", game, token, "");

export const resign = (game, token, seat) => change("DELETE", game, token, `/players/${seat}`);
export const setClock = (game, token, seconds) => change("PATCH", game, token, "", { turn_seconds: seconds });
export const abandon = (game, token) => change("DELETE", game, token, "");
export const rematch = (game, token, body) => change("POST", game, token, "/rematch", body);

export const advice = (game, dice) =>
  request("GET", gameUrl(game.id, "/advice", dice && { dice }), { patient: true });
export const review = (game) => request("GET", gameUrl(game.id, "/review"), { patient: true });

export const qrCode = (text) => request("POST", url("table/qr"), { body: { text } });
export const sheetUrl = (game) => gameUrl(game.id, "/sheet.pdf");
export const blankSheetUrl = ({ ruleset, house_rules }) =>
  url("v1/sheets/blank.pdf", { ruleset, ...house_rules });
