// Creating a game, with this device as its host.

import * as api from "./api.js";
import { saveMembership } from "./storage.js";

/** Creates a game from the body of POST /v1/games, and returns its id. */
export async function hostGame(body) {
  const { id, players, tokens, invite_code: invite } = await api.create({ ...body, seat_recovery: true });
  const seats = players.filter(({ bot }) => !bot).map(({ seat }) => seat);
  const seatTokens = Object.fromEntries(seats.map((seat) => [seat, tokens.seats[seat - 1]]));
  saveMembership(id, { token: tokens.host, host: true, seats, seatTokens, invite });
  return id;
}
