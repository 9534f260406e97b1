// Adding practice: the child types the sum, and sees the calculation after a wrong answer.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { loadItem, saveItem } from "../storage.js";
import { toast, withdrawToast } from "../notices.js";
import { t } from "../texts.js";
import { closeDialog, openDialog, redrawDialogs } from "./dialog.js";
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

/** Asks for the sum. Resolves to true once the correct sum is typed. `cancel` labels the way out. */
export function askSum(game, box, dice, points, cancel) {
  withdrawToast(t("practise_right"));
  let help = () => [];
  let counted = dice; // After a wrong answer, the other dice fade.
  const say = (draw) => {
    help = draw;
    redrawDialogs();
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
    const lesson =
      points === 0 ? { counted: [], reason: box.if_zero } : await lessonOf(game, box, dice, points);
    counted = lesson.counted;
    say(() => [
      `${t("practise_wrong")} ${lesson.reason}`,
      lesson.working && h("strong.working", {}, lesson.working),
    ]);
  }

  const input = { name: "sum", inputmode: "numeric", autocomplete: "off", autofocus: true };
  return openDialog(box.label, () =>
    form(
      ".stack.two-parts",
      { submit },
      h(
        "div.stack",
        {},
        diceRow(dice, counted),
        h("p.centred", {}, box.description),
        h("div.help", { role: "alert" }, help()),
      ),
      h(
        "div.stack",
        {},
        h("label.question", {}, t("practise_question"), h("input.text.sum", input)),
        h("button.button.primary", {}, t("practise_check")),
        button(".button", { onclick: () => closeDialog(false) }, cancel),
      ),
    ),
  );
}

/** Returns the dice that count, the reason, and the calculation if there is one. */
async function lessonOf(game, box, dice, points) {
  const scores = await api.scores(game, dice);
  // A joker's points depend on the sheet, which the scoring endpoint does not know.
  if (scores.points[box.id] !== points) return { counted: dice, reason: t("practise_joker", { points }) };
  const counted = scores.counted[box.id];
  if (counted.length === 1) return { counted, reason: t("practise_one_die", { face: counted[0] }) };
  return { counted, reason: t("practise_marked"), working: scores.working[box.id] };
}
