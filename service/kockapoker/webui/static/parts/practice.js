// Adding practice: the child types the sum, and sees the calculation after a wrong answer.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { loadItem, saveItem } from "../storage.js";
import { toast } from "../page.js";
import { t } from "../texts.js";
import { closeDialog, openDialog, redrawDialog } from "./dialog.js";
import { form, toggle } from "./fields.js";
import { diceRow } from "./pictures.js";

export const isPractising = () => loadItem("practise") === true;

export function practiceSwitch(changed) {
  const onchange = (event) => {
    saveItem("practise", event.target.checked);
    changed?.();
  };
  return toggle(t("practise"), { checked: isPractising(), onchange }, t("practise_about"));
}

/** Asks for the sum. Resolves to true once the correct sum is typed. */
export function askSum(game, box, dice, points) {
  let help = () => [];
  const say = (draw) => {
    help = draw;
    redrawDialog();
  };

  async function submit({ sum }) {
    const input = document.querySelector("input.sum");
    input.focus();
    input.select();
    if (!/^\d+$/.test(sum.trim())) return say(() => t("practise_number"));
    if (Number(sum) === points) {
      toast(t("practise_right"));
      return closeDialog(true);
    }
    const working = points === 0 ? box.if_zero : await workingOf(game, box, dice, points);
    say(() => [t("practise_wrong"), h("strong.working", {}, working)]);
  }

  const input = { name: "sum", inputmode: "numeric", autocomplete: "off", autofocus: true };
  return openDialog(box.label, () => [
    diceRow(dice),
    h("p.centred", {}, box.description),
    form(
      ".stack",
      { submit },
      h("label.question", {}, t("practise_question"), h("input.text.sum", input)),
      h("div.help", { role: "alert" }, help()),
      h("button.button.primary", {}, t("practise_check")),
      button(".button", { onclick: () => closeDialog(false) }, t("other_box")),
    ),
  ]);
}

async function workingOf(game, box, dice, points) {
  const scores = await api.scores(game, dice);
  // A joker's points depend on the sheet, which the scoring endpoint does not know.
  return scores.points[box.id] === points ? scores.working[box.id] : t("practise_joker", { points });
}
