// Real dice: mending any written turn, from its box on the sheet.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { explain } from "../page.js";
import { t } from "../texts.js";
import { closeDialog, openDialog, redrawDialog } from "./dialog.js";
import { faultLine, form, select } from "./fields.js";
import { keypad, typedDice } from "./keypad.js";

export function mayRevise(table, seat) {
  const { game, place } = table;
  if (!table.hasRealDice || game.status === "abandoned" || game.rematch_id) return false;
  if (table.player(seat).resigned || table.latest("erased", seat)) return false;
  return Boolean(place.host) || table.mine.some((player) => player.seat === seat);
}

/** The attributes of a button that corrects this box. */
export function correcting(table, player, box) {
  return table.action("", () => openCorrection(table, player, box));
}

function openCorrection(table, { seat, name, sheet }, box) {
  const slip = table.written.find((turn) => turn.seat === seat && turn.category === box.id);
  const boxes = table.rules.categories.filter(({ id }) => id === box.id || sheet[id] === null);
  const dice = [...slip.dice];
  let seen = table.game;
  let fault = "";
  const set = (place, face) => {
    dice[place] = face;
    redrawDialog();
  };

  async function submit({ category }) {
    if (table.busy || dice.includes(null)) return;
    try {
      await table.send("correct", api.correct, { turn: slip.turn, dice, category }, seen);
      closeDialog();
    } catch (error) {
      [fault, seen] = [explain(error), table.game];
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
      faultLine(fault),
      button(
        ".button.primary",
        { ...table.action("correct", null, dice.includes(null)), type: "submit" },
        t("correct_yes"),
      ),
    ),
  );
}
