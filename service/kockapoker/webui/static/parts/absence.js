// Carrying on when a player's device is gone, in a game with no clock to do that.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { serverNow } from "../http.js";
import { t } from "../texts.js";
import { recoverToken, setBorrowed } from "../tokens.js";
import { choose, confirm } from "./dialog.js";
import { shortName } from "./names.js";
import { shareSeat } from "./seat-link.js";

const WAIT_MS = 60_000;
const MOVES = ["started", "rolled", "scored", "resigned", "undone"];

export const isGuest = (client, { seat, bot, player_id: id }) =>
  !bot && !id && !client.latest("erased", seat);

export function mayRecover(client, player) {
  const takesPart = client.membership.host || (client.held.length > 0 && !client.membership.refused);
  return client.game.seat_recovery && Boolean(takesPart) && isGuest(client, player) && !player.resigned;
}

const lastMove = (client) => client.events.findLast(({ type }) => MOVES.includes(type));

/** Returns whether the others have waited long enough for the current player to be offered a way on. */
export function isStuck(client) {
  const { turn } = client.game;
  if (!turn || turn.deadline || client.isMyTurn || !mayRecover(client, client.player(turn.seat)))
    return false;
  return serverNow() - Date.parse(lastMove(client).at) >= WAIT_MS;
}

export function absenceButton(client) {
  const player = client.player(client.game.turn.seat);
  const label = t("absent_title", { name: shortName(client, player, 12) });
  return button(
    ".button.absent",
    client.action("absent", () => offerWaysOn(client, player)),
    h("span.names", {}, label),
  );
}

async function offerWaysOn(client, player) {
  const { seq } = lastMove(client);
  const until = () => lastMove(client).seq !== seq; // The player is back.
  const choices = [
    [handBack, t("hand_back")],
    [playFor, t("absent_play")],
    [goOnWithout, t("absent_drop")],
  ];
  const chosen = await choose(t("absent_title", player), t("absent_about", player), choices, { until });
  await chosen?.(client, player, until);
}

export async function handBack(client, player) {
  const token = await client.runExclusive("absent", () => recoverToken(client, player.seat));
  if (!token) return;
  setBorrowed(client, player.seat, false);
  client.redraw();
  shareSeat(client, t("hand_back"), token, t("seat_link_about", player));
}

function playFor(client, { seat }) {
  return client.runExclusive("absent", async () => {
    await recoverToken(client, seat);
    setBorrowed(client, seat, true);
  });
}

async function goOnWithout(client, player, until) {
  if (!(await confirm(t("resign_title", player), t("resign_about"), t("absent_drop"), { until }))) return;
  const resign = async (game) => api.resign(game, await recoverToken(client, player.seat), player.seat);
  await client.send("absent", resign);
}
