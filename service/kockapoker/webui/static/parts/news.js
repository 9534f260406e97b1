// Reports events: to screen readers, in a toast, or in a dialog for a player who was away.

import { button, h } from "../dom.js";
import { serverNow } from "../http.js";
import { saveMembership } from "../storage.js";
import { announce, toast } from "../notices.js";
import { t } from "../texts.js";
import { chime } from "./attention.js";
import { closeDialog, openDialog } from "./dialog.js";
import { nameTag } from "./names.js";
import { avatar, diceRow } from "./pictures.js";
import { bonusesOf, isOwn, levelOf, describeEvent } from "./words.js";

const MAX_TURNS_SHOWN = 3;
const AWAY_MS = 15_000;
// The screen itself shows the other types.
const EASY_TO_MISS = [
  "left",
  "timed_out",
  "resigned",
  "erased",
  "undone",
  "corrected",
  "clock_changed",
  "renamed",
  "seat_recovered",
];

const reading = new WeakSet(); // This holds the clients whose dialog of missed events is open.

/** Reports new events. `before` is the game as last drawn, which is the current game on the first draw. */
export function showNews(client, before) {
  const { game, events } = client;
  const words = (some) => some.map((event) => describeEvent(client, event)).join(" ");
  const fresh = events.slice(before.version);
  const isNoted = (event) =>
    isNotable(event) ||
    (event.type === "scored" && bonusesOf(client, event).length > 0) ||
    (event.type === "joined" && Boolean(before.turn)) ||
    (event.type === "rematched" && !client.busy);
  const isSpoken = (event) => !isNoted(event) && !(event.type === "rolled" && client.player(event.seat).bot);
  const isNewTurn = game.turn && game.turn.number !== before.turn?.number;
  const spoken = [words(fresh.filter(isSpoken)), isNewTurn && t("turn_of", client.player(game.turn.seat))];
  if (spoken.some(Boolean)) announce(spoken.filter(Boolean).join(" "));
  const isShared = game.players.some((player) => !player.bot && !client.mine.includes(player));
  if (isNewTurn && isShared && client.isMyTurn) chime();

  if (reading.has(client)) return;
  if (unread(client).some((event) => wasMissed(client, event))) return showMissed(client);
  // A game that starts at once has begun before it is drawn.
  const begun =
    (game.first_seat || game.rematch_of) && client.membership.told === undefined && game.turn?.round === 1;
  const noted = [
    ...(begun ? [client.latest("started")] : []),
    ...(before === game ? unread(client) : fresh.filter(isNoted)),
  ];
  for (const event of noted) toast(describeEvent(client, event));
  markTold(client);
}

export function openHistory(client) {
  openDialog(t("history"), () =>
    list(client, client.events.filter(({ type }) => type !== "rolled").reverse()),
  );
}

const isNotable = ({ type }) => EASY_TO_MISS.includes(type);

/** Returns the version up to which the player knows the game. A rematch may have begun without them. */
const toldUpTo = ({ membership, game }) => membership.told ?? (game.rematch_of ? 0 : game.version);
const unread = (client) => client.events.slice(toldUpTo(client)).filter(isNotable);

/** Returns whether an event needs a dialog, because it is old or it cost the player a turn or a seat. */
function wasMissed(client, event) {
  const isOwnTimeout = (event.type === "timed_out" || event.reason === "timed_out") && isOwn(client, event);
  return isOwnTimeout || document.hidden || serverNow() - Date.parse(event.at) > AWAY_MS;
}

async function showMissed(client) {
  const from = toldUpTo(client);
  const isListed = (event) => isNotable(event) || (event.type === "scored" && client.wasTimedOut(event));
  const draw = () => [
    list(client, client.events.slice(from).filter(isListed)),
    button(".button.primary", { onclick: () => closeDialog(), autofocus: true }, t("understood")),
  ];
  reading.add(client);
  await openDialog(t("while_away"), draw, { lasting: true });
  reading.delete(client);
  markTold(client);
}

function markTold(client) {
  if (client.membership.told !== client.game.version)
    saveMembership(client.id, { told: client.game.version });
}

function list(client, events) {
  const line = (event) => h("li", { "data-type": event.type }, describeEvent(client, event));
  return h("ul.stack.news", {}, events.map(line));
}

/** Lists the other players' turns since the current player's last one, since robots move too fast to see. */
export function latestTurns(client, turns = client.written.slice(-shownTurns(client))) {
  const line = ({ turn, seat, dice, category, points }) => {
    const player = client.player(seat);
    const name = h(
      "span.cut",
      {},
      nameTag(client, player, 10),
      player.bot && h("small", {}, levelOf(player)),
    );
    const box = h(
      "span.latest-box",
      {},
      h("span", {}, client.box(category).label),
      " ",
      h("b", {}, `+${points}`),
    );
    return h("li", { "data-key": turn }, avatar(player), name, diceRow(dice), box);
  };
  return h("ol.latest", {}, turns.map(line));
}

const shownTurns = (client) => Math.min(Math.max(client.game.players.length - 1, 1), MAX_TURNS_SHOWN);
