// Leaving a game early: stopping, ending it for everybody, and the choice of the last player left.

import * as api from "../api.js";
import { saveMembership } from "../storage.js";
import { t } from "../texts.js";
import { choose, confirm } from "./dialog.js";

const asked = new WeakSet();

/** Returns the person who has won because everybody else has stopped. */
function lastPlayer(client) {
  const { turn, players } = client.game;
  const [player, ...others] = players.filter(({ resigned }) => !resigned);
  if (!turn || players.length === 1 || others.length > 0 || player.bot) return null;
  // The server gives no such win to somebody for whom only the clock has played.
  const turns = client.written.filter(({ seat }) => seat === player.seat);
  return turns.length > 0 && turns.every((each) => client.wasTimedOut(each)) ? null : player;
}

/** Tells the last player that they have won, unless they have already chosen to play on. */
export function offerWin(client) {
  const winner = lastPlayer(client);
  if (!client.mine.includes(winner) || client.membership.playsOn || asked.has(client)) return;
  asked.add(client);
  stopPlaying(client, winner);
}

export async function stopPlaying(client, player) {
  const stops = await (player === lastPlayer(client) ? askWinner(client, player) : askPlayer(client, player));
  if (stops) await client.send("menu", api.resign, player.seat, { seat: player.seat });
}

async function askWinner(client, player) {
  const choices = [
    [false, t("won_finish")],
    [true, t("resign_yes")],
  ];
  const stops = await choose(t("wins", player), t("won_about"), choices);
  if (stops === false) saveMembership(client.id, { playsOn: true });
  return stops;
}

function askPlayer(client, player) {
  const until = () => lastPlayer(client)?.seat === player.seat;
  return confirm(t("resign_title", player), t("resign_about"), t("resign_yes"), { until });
}

export async function abandon(client) {
  const winner = lastPlayer(client);
  const about = winner ? t("news_forfeit", winner) : t("abandon_about");
  if (!(await confirm(t("abandon_title"), about, t("abandon_yes")))) return;
  // In the lobby this uses If-Match, or it could end a game that has just begun.
  await client.send("menu", client.game.turn ? api.abandon : api.abandonLobby);
}
