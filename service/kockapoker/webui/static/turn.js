// What a player can do in a turn. What is allowed, and what it pays, is always the server's word.

import * as api from "./api.js";
import { pause } from "./http.js";
import { savePlace } from "./memory.js";
import { announce } from "./page.js";
import { mayRevise } from "./parts/correction.js";
import { confirm } from "./parts/dialog.js";
import { askSum, isPractising } from "./parts/practice.js";
import { entry } from "./parts/words.js";
import { t } from "./texts.js";

// The answer to a throw can come between the two taps of a double tap, and the second would spend
// the reroll. So the button rests this long, which is also how long the dice tumble.
export const THROW_MS = 600;

const NO_DICE = [null, null, null, null, null];
const NO_OFFER = { options: {}, option_bonuses: {}, joker: false };
const resting = new WeakSet();

export const diceOf = (table) => table.draft.typed ?? table.game.turn.dice ?? NO_DICE;

/** What the server says of the dice that are shown: their `options`, `option_bonuses` and `joker`. */
export function offerOf(table) {
  const { typed, offer } = table.draft;
  if (!typed) return table.game.turn;
  return offer?.version === table.game.version ? offer : NO_OFFER;
}

/** The player's own choice, or else what stayed in the latest throw. */
export function holdOf(table) {
  const thrown = table.latest("rolled");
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
    await table.send("throw", api.roll, { hold, salt: api.randomToken() });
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
  table.setDraft({ typed, offer: null, hint: null });
}

const asked = new WeakMap();

/** Real dice: called after each drawing. The first five faces are a throw, and later ones are only asked about. */
export async function priceTyped(table) {
  const { typed } = table.draft;
  const { version, turn } = table.game;
  if (!typed || typed.includes(null) || table.busy || !table.isMyTurn || offerOf(table) !== NO_OFFER) return;
  if (String(typed) === String(turn.dice)) return table.setDraft({ typed: null });
  if (asked.get(table) === `${version} ${typed}`) return; // it was refused, and would be again
  asked.set(table, `${version} ${typed}`);
  if (!turn.dice) return recordThrow(table);
  await table.alone("dice", async () => {
    table.setDraft({ offer: { ...(await api.turnWith(table.game, typed)), version } });
    asked.delete(table);
  });
}

/** Real dice: whether the faces that are typed over a throw could be the next one. */
export const mayBeThrow = (table) =>
  Boolean(table.draft.typed) && offerOf(table) !== NO_OFFER && table.game.turn.rolls_left > 0;

export const recordThrow = (table) => table.send("dice", api.roll, { dice: table.draft.typed });

export async function write(table, category) {
  const seen = table.game;
  const [box, dice, points] = [table.box(category), diceOf(table), offerOf(table).options[category]];
  if (isPractising() && !(await askSum(seen, box, dice, points))) return;
  if (points === 0) {
    const about = `${box.if_zero} ${t("zero_about", { box: box.label })}`;
    if (!(await confirm(t("zero_title"), about, t("zero_yes"), t("other_box")))) return;
  }
  await table.send(category, api.write, { category, dice: table.hasRealDice ? dice : undefined }, seen);
  savePlace(table.id, { draft: null }); // after an undo, this turn's number comes round again
}

export const canUndo = (table) => table.written.length > 0 && mayRevise(table, table.written.at(-1).seat);

export async function undo(table) {
  const [seen, last] = [table.game, table.written.at(-1)];
  if (!(await confirm(t("undo_title"), t("news_scored", entry(table, last)), t("undo_yes")))) return;
  await table.send("undo", api.undo, last.turn, seen);
  savePlace(table.id, { draft: null });
}

/** The coach's word on the dice as they lie, as { text, category }, if it was asked for. */
export function hintOf(table) {
  const { hint } = table.draft;
  return hint?.version === table.game.version ? hint : null;
}

export async function askCoach(table) {
  const { version, turn } = table.game;
  const typed = table.draft.typed ?? undefined;
  table.setDraft({ hint: { version, text: t("coach_thinks") } });
  const { moves } = await api.advice(table.game, typed).catch((error) => {
    table.setDraft({ hint: null });
    if (table.game.version === version) throw error;
    return {};
  });
  if (!hintOf(table) || String(table.draft.typed ?? undefined) !== String(typed)) return; // the player did not wait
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
