// Correcting a written turn in a game with real dice, starting from its box on the sheet.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { explain } from "../page.js";
import { t } from "../texts.js";
import { closeDialog, openDialog, redrawDialog } from "./dialog.js";
import { errorLine, form, select } from "./fields.js";
import { keypad, typedDice } from "./keypad.js";

export function mayRevise(client, seat) {
  const { game, membership } = client;
  if (!client.hasRealDice || game.status === "abandoned" || game.rematch_id) return false;
  if (client.player(seat).resigned || client.latest("erased", seat)) return false;
  return Boolean(membership.host) || client.mine.some((player) => player.seat === seat);
}

/** Returns the attributes of a button that corrects this box. */
export function correcting(client, player, box) {
  return client.action("", () => openCorrection(client, player, box));
}

function openCorrection(client, { seat, name, sheet }, box) {
  const original = client.written.find((turn) => turn.seat === seat && turn.category === box.id);
  const boxes = client.rules.categories.filter(({ id }) => id === box.id || sheet[id] === null);
  const dice = [...original.dice];
  let seen = client.game;
  let formError = "";
  const set = (index, face) => {
    dice[index] = face;
    redrawDialog();
  };

  async function submit({ category }) {
    if (client.busy || dice.includes(null)) return;
    try {
      await client.send("correct", api.correct, { turn: original.turn, dice, category }, seen);
      closeDialog();
    } catch (error) {
      [formError, seen] = [explain(error), client.game];
      redrawDialog();
    }
  }

  const options = boxes.map(({ id, label }) => [id, label]);
  openDialog(t("correct_title", { name }), () =>
    form(
      ".stack",
      { submit },
      h("p", {}, t("correct_about")),
      h("div.felt", {}, typedDice(dice, set), keypad(dice, set)),
      select(t("box"), "category", options, box.id),
      errorLine(formError),
      button(
        ".button.primary",
        { ...client.action("correct", null, dice.includes(null)), type: "submit" },
        t("correct_yes"),
      ),
    ),
  );
}
