// Tells what has happened: aloud, in a note, or in a dialog for somebody who was away.

import { button, h } from "../dom.js";
import { serverNow } from "../http.js";
import { savePlace } from "../memory.js";
import { announce, toast } from "../page.js";
import { t } from "../texts.js";
import { chime } from "./attention.js";
import { closeDialog, openDialog } from "./dialog.js";
import { avatar, diceRow } from "./pictures.js";
import { bonusesOf, isOwn, levelOf, wordsFor } from "./words.js";

const MOST_TURNS_SHOWN = 3;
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
  "rematched",
];

const reading = new WeakSet(); // the tables whose dialog of missed events is open

/** `before` is the game as it was last drawn: on opening, the same as now. */
export function tellNews(table, before) {
  const { game, events } = table;
  const words = (some) => some.map((event) => wordsFor(table, event)).join(" ");
  const fresh = events.slice(before.version);
  const isNoted = (event) =>
    isNotable(event) || (event.type === "scored" && bonusesOf(table, event).length > 0);
  const isSpoken = (event) => !isNoted(event) && !(event.type === "rolled" && table.player(event.seat).bot);
  const isNewTurn = game.turn && game.turn.number !== before.turn?.number;
  const spoken = [words(fresh.filter(isSpoken)), isNewTurn && t("turn_of", table.player(game.turn.seat))];
  if (spoken.some(Boolean)) announce(spoken.filter(Boolean).join(" "));
  const isShared = game.players.some((player) => !player.bot && !table.mine.includes(player));
  if (isNewTurn && isShared && table.isMyTurn) chime();

  if (reading.has(table)) return;
  if (unread(table).some((event) => wasMissed(table, event))) return showMissed(table);
  // A game that starts at once has begun before it is drawn.
  const begun = game.first_seat && table.place.told === undefined && game.turn?.round === 1;
  const noted = [
    ...(begun ? [table.latest("started")] : []),
    ...(before === game ? unread(table) : fresh.filter(isNoted)),
  ];
  if (noted.length > 0) toast(words(noted));
  markTold(table);
}

export function openHistory(table) {
  openDialog(t("history"), () => list(table, table.events.filter(({ type }) => type !== "rolled").reverse()));
}

const isNotable = ({ type }) => EASY_TO_MISS.includes(type);

function unread(table) {
  return table.events.slice(table.place.told ?? table.game.version).filter(isNotable);
}

/** A note would not do: it is old, or it is the player's own turn or seat that has gone. */
function wasMissed(table, event) {
  const isOwnTimeout = (event.type === "timed_out" || event.reason === "timed_out") && isOwn(table, event);
  return isOwnTimeout || document.hidden || serverNow() - Date.parse(event.at) > AWAY_MS;
}

async function showMissed(table) {
  const from = table.place.told;
  const isClocks = (event) =>
    event.type === "scored" && table.events.some((e) => e.type === "timed_out" && e.turn === event.turn);
  reading.add(table);
  await openDialog(t("while_away"), () => [
    list(
      table,
      table.events.slice(from).filter((event) => isNotable(event) || isClocks(event)),
    ),
    button(".button.primary", { onclick: () => closeDialog(), autofocus: true }, t("understood")),
  ]);
  reading.delete(table);
  markTold(table);
}

function markTold(table) {
  if (table.place.told !== table.game.version) savePlace(table.id, { told: table.game.version });
}

function list(table, events) {
  const line = (event) => h("li", { "data-type": event.type }, wordsFor(table, event));
  return h("ul.stack.news", {}, events.map(line));
}

export const isReading = (table) => reading.has(table);

/** What the others threw and wrote since the present player's last turn: robots move too fast to see. */
export function latestTurns(table, turns = table.written.slice(-shownTurns(table))) {
  const line = ({ turn, seat, dice, category, points }) => {
    const player = table.player(seat);
    const name = h("span.cut", {}, h("bdi", {}, player.name), player.bot && h("small", {}, levelOf(player)));
    const box = h("span.latest-box", {}, table.box(category).label, " ", h("b", {}, `+${points}`));
    return h("li", { "data-key": turn }, avatar(player), name, diceRow(dice), box);
  };
  return h("ol.latest", {}, turns.map(line));
}

const shownTurns = (table) => Math.min(Math.max(table.game.players.length - 1, 1), MOST_TURNS_SHOWN);
