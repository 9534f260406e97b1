// Correcting a written turn in a game with real dice, starting from its box on the sheet.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { explain } from "../page.js";
import { listText, t } from "../texts.js";
import { NO_DICE } from "../turn.js";
import { closeDialog, confirmZero, openDialog, otherBoxLabel, redrawDialogs } from "./dialog.js";
import { errorLine, form, nameInput, POINTS_INPUT, select } from "./fields.js";
import { keypad, typedDice } from "./keypad.js";
import { winnersOf } from "./words.js";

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
  const boxes = client.rules.definition.in_order
    ? [box]
    : client.rules.categories.filter(({ id }) => id === box.id || sheet[id] === null);
  // An entry has either dice or points.
  const fields = {
    category: box.id,
    dice: original.dice ?? NO_DICE,
    points: original.dice ? "" : String(original.points),
  };
  const unchanged = JSON.stringify(currentEntry());
  const previews = new Map(); // The key is the game's version and the entry.
  let formError = "";

  /** Returns the request for what the fields hold, or null if they are incomplete. */
  function currentEntry() {
    const { category, dice, points } = fields;
    if (/^\d+$/.test(points)) return { turn: original.turn, category, points: Number(points) };
    return dice.includes(null) ? null : { turn: original.turn, category, dice };
  }

  function update(changes) {
    Object.assign(fields, changes);
    formError = "";
    redrawDialogs();
  }

  /** Returns the entry's result as { game } or { error }. It is empty while there is nothing to show. */
  function preview() {
    const entry = currentEntry();
    if (!entry || JSON.stringify(entry) === unchanged) return {};
    const key = JSON.stringify([client.game.version, entry]);
    if (!previews.has(key)) {
      previews.set(key, {});
      api
        .previewCorrection(client.game, client.tokenFor(seat), entry)
        .then(
          (game) => previews.set(key, { game }),
          (error) => previews.set(key, { error: explain(error) }),
        )
        .then(redrawDialogs);
    }
    return previews.get(key);
  }

  async function submit() {
    const [seen, entry, { game }] = [client.game, currentEntry(), preview()];
    if (client.busy || !game) return;
    const isZero = entry.dice && playerIn(game, seat).sheet[entry.category] === 0;
    const asking = { nested: true, no: otherBoxLabel(boxes.length) };
    if (isZero && !(await confirmZero(client.box(entry.category), asking))) return;
    try {
      await client.send("correct", api.correct, entry, { seen, seat });
      if (isOpen) closeDialog();
    } catch (error) {
      formError = explain(error);
      redrawDialogs();
    }
  }

  function draw() {
    const { game, error } = preview();
    const setDie = (index, face) => {
      document.querySelector("input.points").value = "";
      update({ dice: fields.dice.map((old, at) => (at === index ? face : old)), points: "" });
    };
    const oninput = ({ target: { value } }) => update({ points: value.trim(), dice: NO_DICE });
    const onchange = ({ target }) => target.name === "category" && update({ category: target.value });
    const options = boxes.map(({ id, label }) => [id, label]);
    return form(
      ".stack.two-parts",
      { submit, onchange },
      h(
        "div.stack",
        {},
        h("div.felt", {}, typedDice(fields.dice, setDie), keypad(fields.dice, setDie)),
        h(
          "label.field",
          {},
          t("only_points"),
          nameInput({ ...POINTS_INPUT, class: "points", value: fields.points, oninput }),
        ),
        boxes.length > 1
          ? select(t("box"), "category", options, fields.category)
          : h("p.field", {}, box.label),
      ),
      h(
        "div.stack",
        {},
        h(
          "div",
          { role: "status" },
          game ? changeList(client, seat, game) : !error && h("p", {}, t("correct_about")),
        ),
        errorLine(error ?? formError),
        button(
          ".button.primary",
          { ...client.action("correct", null, !game), type: "submit" },
          t("correct_yes"),
        ),
      ),
    );
  }

  let isOpen = true;
  openDialog(t("correct_title", { name }), draw, { nested: true }).then(() => (isOpen = false));
}

const playerIn = ({ players }, seat) => players.find((player) => player.seat === seat);

/** Lists the boxes and bonuses that the correction changes, the total, and any change of winner. */
function changeList(client, seat, corrected) {
  const [before, after] = [client.player(seat), playerIn(corrected, seat)];
  const { categories, bonuses } = client.rules;
  const changed = [
    ...categories.map(({ id, label }) => [label, before.sheet[id], after.sheet[id]]),
    ...bonuses.map(({ id, label }) => [label, before.bonuses[id], after.bonuses[id]]),
  ].filter(([, old, fresh]) => old !== fresh);
  const line = ([label, ...values]) =>
    h("li", {}, h("span", {}, label), h("b", {}, values.map((value) => value ?? t("empty_box")).join(" → ")));
  const [oldWinners, newWinners] = [client.game, corrected].map((game) => listText(winnersOf(game)));
  return [
    h("ul.changes", {}, [...changed, [t("total"), before.total, after.total]].map(line)),
    oldWinners !== newWinners &&
      h("p.warning.names", {}, t("winner_changes", { old: oldWinners, names: newWinners })),
  ];
}
