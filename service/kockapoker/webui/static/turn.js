// The player's actions in a turn. The server always decides what is allowed and what it scores.

import * as api from "./api.js";
import { ignoreDoubleTap } from "./dom.js";
import { pause } from "./http.js";
import { saveMembership } from "./storage.js";
import { announce } from "./notices.js";
import { mayRevise } from "./parts/correction.js";
import { confirm, confirmZero, otherBoxLabel } from "./parts/dialog.js";
import { askSum, isPractising } from "./parts/practice.js";
import { entry } from "./parts/words.js";
import { t } from "./texts.js";

// The response to a throw can arrive between the two taps of a double tap, and the second tap would use up
// the reroll. So the button stays off for this long, which is also the length of the dice animation.
export const THROW_MS = 600;

export const NO_DICE = [null, null, null, null, null];
const NO_OPTIONS = { options: {}, option_bonuses: {}, joker: false };
const coolingDown = new WeakSet();
const askingCoach = new WeakSet();

export const diceOf = (client) => client.draft.typed ?? client.game.turn.dice ?? NO_DICE;

/** Returns the server's `options`, `option_bonuses` and `joker` for the dice on the screen. */
export function scoringOptionsOf(client) {
  const { typed, offer } = client.draft;
  if (!typed) return client.game.turn;
  return offer?.version === client.game.version ? offer : NO_OPTIONS;
}

/** Returns the dice that the player has chosen to hold, or else those held in the latest throw. */
export function holdOf(client) {
  const thrown = client.latest("rolled");
  return client.draft.hold ?? (client.game.turn.dice ? thrown.hold : NO_DICE.map(() => false));
}

export const canHold = (client) =>
  client.isMyTurn && Boolean(client.game.turn.dice) && client.game.turn.rolls_left > 0;

export function canThrow(client) {
  const { dice, rolls_left: left } = client.game.turn;
  const ready = client.isMyTurn && !client.busy && !(dice && coolingDown.has(client));
  return ready && left > 0 && holdOf(client).includes(false);
}

export function toggleHold(client, index) {
  if (client.busy || !canHold(client)) return;
  client.setDraft({ hold: holdOf(client).map((held, other) => (other === index ? !held : held)) });
}

export async function throwDice(client) {
  const hold = client.game.turn.dice ? holdOf(client) : undefined;
  coolingDown.add(client);
  try {
    // With a new salt, not even the server can know this throw in advance.
    await client.sendMove("throw", api.roll, { hold, salt: api.randomToken() });
    await pause(THROW_MS);
  } finally {
    coolingDown.delete(client);
    client.redraw();
  }
}

/** Sets one real die, or clears it if `face` is null. */
export function setDie(client, index, face) {
  if (client.busy || !client.isMyTurn || index < 0) return;
  const typed = diceOf(client).map((old, other) => (other === index ? face : old));
  client.setDraft({ typed, offer: null, hint: null });
}

const asked = new WeakMap();

/** Records the first five typed dice as a throw, and previews later edits. Each redraw calls this. */
export async function syncTypedDice(client) {
  const { typed } = client.draft;
  const { version, turn } = client.game;
  if (
    !typed ||
    typed.includes(null) ||
    client.busy ||
    !client.isMyTurn ||
    scoringOptionsOf(client) !== NO_OPTIONS
  )
    return;
  if (String(typed) === String(turn.dice)) return client.setDraft({ typed: null });
  // Send the same dice only once for each version.
  if (asked.get(client) === `${version} ${typed}`) return;
  asked.set(client, `${version} ${typed}`);
  if (!turn.dice) return recordThrow(client);
  await client.runExclusive("dice", async () => {
    client.setDraft({ offer: { ...(await api.turnWith(client.game, typed)), version } });
    asked.delete(client);
  });
}

/** Returns whether the edited real dice can be recorded as a reroll. */
export const mayBeThrow = (client) =>
  Boolean(client.draft.typed) && scoringOptionsOf(client) !== NO_OPTIONS && client.game.turn.rolls_left > 0;

export const recordThrow = (client) => client.sendMove("dice", api.roll, { dice: client.draft.typed });

export async function write(client, category) {
  const [seen, box, dice, { options }] = [
    client.game,
    client.box(category),
    diceOf(client),
    scoringOptionsOf(client),
  ];
  const no = otherBoxLabel(Object.keys(options).length);
  if (isPractising() && !(await askSum(seen, box, dice, options[category], no))) return;
  if (options[category] === 0 && !(await confirmZero(box, { no }))) return;
  await sendScore(client, category, { category, dice: client.hasRealDice ? dice : undefined }, seen);
}

export async function sendScore(client, name, body, seen) {
  await client.sendMove(name, api.write, body, seen);
  saveMembership(client.id, { draft: null }); // Clear the draft, or an undo would restore it.
  if (client.hasRealDice) ignoreDoubleTap(); // The next player's empty boxes can be tapped at once.
}

/** Returns whether a box can be written as on paper, which is so until five real dice have been entered. */
export const mayWritePoints = (client) =>
  client.hasRealDice && client.isMyTurn && !client.game.turn.dice && diceOf(client).includes(null);

export function canUndo(client) {
  const last = client.written.at(-1);
  if (!last || client.game.forfeited || client.player(last.seat).resigned) return false;
  return mayRevise(client, last.seat);
}

export async function undo(client) {
  const [seen, last] = [client.game, client.written.at(-1)];
  if (!(await confirm(t("undo_title"), t("news_scored", entry(client, last)), t("undo_yes")))) return;
  await client.send("undo", api.undo, last.turn, { seen, seat: last.seat });
  saveMembership(client.id, { draft: null });
  client.setDraft({ typed: last.dice }); // Most often the box was wrong, and the dice were right.
}

/** Returns the coach's hint for the current dice as { text, category }, if the player asked for one. */
export function hintOf(client) {
  const { hint } = client.draft;
  if (hint?.version !== client.game.version) return null;
  // After a reload, no request is under way for a hint that was saved before its text came.
  return hint.text ? hint : askingCoach.has(client) ? { text: t("coach_thinks") } : null;
}

export async function askCoach(client) {
  const { version, turn } = client.game;
  const typed = client.draft.typed ?? undefined;
  askingCoach.add(client);
  client.setDraft({ hint: { version } });
  const { moves } = await api.advice(client.game, typed).catch((error) => {
    client.setDraft({ hint: null });
    if (client.game.version === version) throw error;
    return {};
  });
  // The dice have changed since the player asked.
  if (!hintOf(client) || String(client.draft.typed ?? undefined) !== String(typed)) return;
  const [best] = moves;
  const { category } = moves.find(({ action }) => action === "score");
  const box = client.box(category).label;
  let hint = { category, text: t("hint_write", { box }) };
  if (best.action === "keep") {
    hint = { text: best.keep.length ? t("hint_keep", { dice: best.keep.join(", ") }) : t("hint_none") };
    // At a real table, the dice that were typed may already be the last throw.
    if (client.hasRealDice) hint.text += ` ${t("hint_otherwise", { box })}`;
    else if (!client.busy) client.setDraft({ hold: holdForFaces(best.keep, turn.dice) });
  }
  client.setDraft({ hint: { version, ...hint } });
  announce(hint.text);
}

function holdForFaces(faces, dice) {
  const hold = dice.map(() => false);
  for (const face of faces) hold[dice.findIndex((die, index) => die === face && !hold[index])] = true;
  return hold;
}
