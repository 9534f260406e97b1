// What a player can do in a turn. What is allowed, and what it pays, is always the server's word.

import * as api from "./api.js";
import { pause } from "./http.js";
import { savePlace } from "./memory.js";
import { announce } from "./page.js";
import { confirm } from "./parts/dialog.js";
import { newsOf } from "./parts/news.js";
import { askSum, isPractising } from "./parts/practice.js";
import { t } from "./texts.js";

// The answer to a throw can come between the two taps of a double tap, and the second would spend
// the reroll. So the button rests this long, which is also how long the dice tumble.
export const THROW_MS = 600;

const NO_DICE = [null, null, null, null, null];
const resting = new WeakSet();

export const diceOf = (table) => table.draft.typed ?? table.game.turn.dice ?? NO_DICE;

export function optionsOf(table) {
  const { typed, options } = table.draft;
  return typed ? (options ?? {}) : table.game.turn.options;
}

/** The player's own choice, or else what stayed in the latest throw. */
export function holdOf(table) {
  const thrown = table.events.findLast(({ type }) => type === "rolled");
  return table.draft.hold ?? (table.game.turn.dice ? thrown.hold : NO_DICE.map(() => false));
}

export const canHold = (table) =>
  table.isMyTurn && Boolean(table.game.turn.dice) && table.game.turn.rolls_left > 0;

export function canThrow(table) {
  const { dice, rolls_left: left } = table.game.turn;
  const ready = table.isMyTurn && !table.busy && !(dice && resting.has(table));
  return ready && left > 0 && holdOf(table).includes(false);
}

export function toggleHold(table, place) {
  if (table.busy || !canHold(table)) return;
  table.setDraft({ hold: holdOf(table).map((held, other) => (other === place ? !held : held)) });
}

export async function throwDice(table) {
  const hold = table.game.turn.dice ? holdOf(table) : undefined;
  resting.add(table);
  try {
    // A fresh salt, so that not even the server could know this throw beforehand.
    await table.send(api.roll, { hold, salt: api.randomToken() });
    await pause(THROW_MS);
  } finally {
    resting.delete(table);
    table.redraw();
  }
}

/** Real dice: sets one die, or empties it with a null `face`. */
export function setDie(table, place, face) {
  if (table.busy || !table.isMyTurn || place < 0) return;
  const typed = diceOf(table).map((old, other) => (other === place ? face : old));
  table.setDraft({ typed, options: null, hint: null });
  return sendTyped(table);
}

/** Real dice: once all five are typed, finds out what they pay. */
export async function sendTyped(table) {
  const { typed, options } = table.draft;
  if (!typed || typed.includes(null) || options) return;
  const { turn } = table.game;
  if (String(typed) !== String(turn.dice)) {
    if (!turn.rolls_left) return table.alone(() => previewTyped(table, typed));
    await table.send(api.roll, { dice: typed });
  }
  table.setDraft({ typed: null });
}

/** With the throws used up, corrected dice can only go along with the box. Till then, ask without the game. */
async function previewTyped(table, typed) {
  const { sheet } = table.player(table.game.turn.seat);
  const { points } = await api.scores(table.game, typed);
  table.setDraft({
    options: Object.fromEntries(Object.entries(points).filter(([id]) => sheet[id] === null)),
  });
}

export async function write(table, category) {
  const seen = table.game;
  const [box, dice, points] = [table.box(category), diceOf(table), optionsOf(table)[category]];
  if (isPractising() && !(await askSum(seen, box, dice, points))) return;
  if (points === 0) {
    const about = t("zero_about", { box: box.label });
    if (!(await confirm(t("zero_title"), about, t("zero_yes"), t("other_box")))) return;
  }
  await table.send(api.write, { category, dice: table.hasRealDice ? dice : undefined }, seen);
  savePlace(table.id, { draft: null }); // after an undo, this turn's number comes round again
}

export function canUndo(table) {
  const last = table.written.at(-1);
  if (!table.hasRealDice || !last || table.player(last.seat).resigned) return false;
  return Boolean(table.place.host) || table.mine.some(({ seat }) => seat === last.seat);
}

export async function undo(table) {
  const [seen, last] = [table.game, table.written.at(-1)];
  if (!(await confirm(t("undo_title"), newsOf(table, last), t("undo_yes")))) return;
  await table.send(api.undo, last.turn, seen);
  savePlace(table.id, { draft: null });
}

/** The coach's word on the dice as they lie, as { text, category }, if it was asked for. */
export function hintOf(table) {
  const { hint } = table.draft;
  return hint?.version === table.game.version ? hint : null;
}

export async function askCoach(table) {
  const { version, turn } = table.game;
  table.setDraft({ hint: { version, text: t("coach_thinks") } });
  const { moves } = await api.advice(table.game).catch((error) => {
    table.setDraft({ hint: null });
    if (table.game.version === version) throw error;
    return {};
  });
  if (!hintOf(table)) return; // the player did not wait
  const [best] = moves;
  const { category } = moves.find(({ action }) => action === "score");
  const box = table.box(category).label;
  let hint = { category, text: t("hint_write", { box }) };
  if (best.action === "keep") {
    hint = { text: best.keep.length ? t("hint_keep", { dice: best.keep.join(", ") }) : t("hint_none") };
    // At a real table, the dice that were typed may already be the last throw.
    if (table.hasRealDice) hint.text += ` ${t("hint_otherwise", { box })}`;
    else if (!table.busy) table.setDraft({ hold: placesOf(best.keep, turn.dice) });
  }
  table.setDraft({ hint: { version, ...hint } });
  announce(hint.text);
}

function placesOf(faces, dice) {
  const hold = dice.map(() => false);
  for (const face of faces) hold[dice.findIndex((die, place) => die === face && !hold[place])] = true;
  return hold;
}
