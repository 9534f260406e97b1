// What a token may do in a game. A session expires, and a recovered token is replaced by the next one.

import * as api from "./api.js";
import { saveMembership } from "./storage.js";

export const REFUSALS = ["token_invalid", "token_expired"];

/** Returns { token, seats, host }, or { refused } with the error's code. */
export async function rightsOf(id, token) {
  // A link's token may not be a valid header value, and fetch would report that as a lost connection.
  if (!/^[\w.~-]+$/.test(token)) return { refused: "token_invalid" };
  try {
    const { seats, is_host: host } = await api.rights(id, token);
    return seats.length > 0 || host ? { token, seats, host } : { refused: "token_invalid" };
  } catch (error) {
    if (REFUSALS.includes(error.code)) return { refused: error.code };
    throw error;
  }
}

/** Checks the tokens that this device plays with, and stores what they may do now. */
export async function checkTokens(client) {
  const { id, membership } = client;
  if (membership.host || client.held.some(({ seat }) => membership.seats.includes(seat))) {
    const { seats, refused } = await rightsOf(id, membership.token);
    // In the lobby, the events tell of a seat that was freed.
    const isFreed = refused === "token_invalid" && client.game.status === "waiting";
    if (client.membership.token === membership.token && !isFreed)
      saveMembership(id, refused ? { refused, host: false } : { seats });
  }
  for (const seat of membership.borrowed) {
    const token = membership.recovered[seat];
    const { refused } = await rightsOf(id, token);
    if (refused && client.membership.recovered[seat] === token) setBorrowed(client, seat, false);
  }
  client.redraw();
}

/** Returns a token for somebody else's seat. It reuses the last one, since a new one would revoke that. */
export async function recoverToken(client, seat) {
  const known = client.membership.recovered[seat];
  if (known && !(await rightsOf(client.id, known)).refused) return known;
  const { token } = await api.recoverSeat(client.game, client.membership.token, seat);
  keepToken(client, seat, token);
  return token;
}

export function keepToken({ id, membership }, seat, token) {
  saveMembership(id, { recovered: { ...membership.recovered, [seat]: token } });
}

/** Starts or stops playing for a seat whose token this device has kept. */
export function setBorrowed({ id, membership }, seat, isBorrowed) {
  const others = membership.borrowed.filter((other) => other !== seat);
  saveMembership(id, { borrowed: isBorrowed ? [...others, seat] : others });
}
