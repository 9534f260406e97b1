// Correcting a written turn in a game with real dice, starting from its box on the sheet.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { explain } from "../page.js";
import { t } from "../texts.js";
import { closeDialog, confirmZero, openDialog, redrawDialogs } from "./dialog.js";
import { errorLine, form, select } from "./fields.js";
import { keypad, typedDice } from "./keypad.js";

export function mayRevise(client, seat) {
  const { game, membership } = client;
  if (!client.hasRealDice || game.status === "abandoned" || game.rematch_id) return false;
  if (client.latest("erased", seat)) return false;
  return Boolean(membership.host) || client.held.some((player) => player.seat === seat);
}

/** Returns the attributes of a button that corrects this box. */
export function correcting(client, player, box) {
  return client.action("", () => openCorrection(client, player, box));
}

function openCorrection(client, { seat, name, sheet }, box) {
  const original = client.written.find((turn) => turn.seat === seat && turn.category === box.id);
  const boxes = client.rules.categories.filter(({ id }) => id === box.id || sheet[id] === null);
  const entry = { turn: original.turn, dice: [...original.dice], category: box.id };
  const previews = new Map(); // The key is the game's version and the entry.
  let formError = "";

  function update(changes) {
    Object.assign(entry, changes);
    formError = "";
    redrawDialogs();
  }

  /** Returns the entry's result as { game } or { error }. It is empty while there is nothing to show. */
  function preview() {
    const isUnchanged = entry.category === box.id && String(entry.dice) === String(original.dice);
    if (isUnchanged || entry.dice.includes(null)) return {};
    const key = JSON.stringify([client.game.version, entry]);
    if (!previews.has(key)) {
      previews.set(key, {});
      api
        .previewCorrection(client.game, client.membership.token, entry)
        .then(
          (game) => previews.set(key, { game }),
          (error) => previews.set(key, { error: explain(error) }),
        )
        .then(redrawDialogs);
    }
    return previews.get(key);
  }

  async function submit() {
    const [seen, { game }] = [client.game, preview()];
    if (client.busy || !game) return;
    const isZero = playerIn(game, seat).sheet[entry.category] === 0;
    if (isZero && !(await confirmZero(client.box(entry.category), { nested: true }))) return;
    try {
      await client.send("correct", api.correct, entry, seen);
      if (isOpen) closeDialog();
    } catch (error) {
      formError = explain(error);
      redrawDialogs();
    }
  }

  function draw() {
    const { game, error } = preview();
    const setDie = (index, face) => update({ dice: entry.dice.map((old, at) => (at === index ? face : old)) });
    const onchange = (event) => update({ category: event.target.value });
    const options = boxes.map(({ id, label }) => [id, label]);
    return form(
      ".stack.two-parts",
      { submit, onchange },
      h(
        "div.stack",
        {},
        h("div.felt", {}, typedDice(entry.dice, setDie), keypad(entry.dice, setDie)),
        select(t("box"), "category", options, entry.category),
      ),
      h(
        "div.stack",
        {},
        h("div", { role: "status" }, game ? changeList(client, seat, game) : !error && h("p", {}, t("correct_about"))),
        errorLine(error ?? formError),
        button(".button.primary", { ...client.action("correct", null, !game), type: "submit" }, t("correct_yes")),
      ),
    );
  }

  let isOpen = true;
  openDialog(t("correct_title", { name }), draw, { nested: true }).then(() => (isOpen = false));
}

const playerIn = ({ players }, seat) => players.find((player) => player.seat === seat);

/** Lists the boxes and bonuses that the correction changes, and the total. */
function changeList(client, seat, corrected) {
  const [before, after] = [client.player(seat), playerIn(corrected, seat)];
  const { categories, bonuses } = client.rules;
  const changed = [
    ...categories.map(({ id, label }) => [label, before.sheet[id], after.sheet[id]]),
    ...bonuses.map(({ id, label }) => [label, before.bonuses[id], after.bonuses[id]]),
  ].filter(([, old, fresh]) => old !== fresh);
  const line = ([label, ...values]) =>
    h("li", {}, h("span", {}, label), h("b", {}, values.map((value) => value ?? t("empty_box")).join(" → ")));
  return h("ul.changes", {}, [...changed, [t("total"), before.total, after.total]].map(line));
}
