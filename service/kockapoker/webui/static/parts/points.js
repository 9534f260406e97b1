// Writing a box as on paper, without the dice.

import { button, h } from "../dom.js";
import { t } from "../texts.js";
import { sendScore } from "../turn.js";
import { closeDialog } from "./dialog.js";
import { POINTS_INPUT } from "./fields.js";
import { prompt } from "./prompt.js";

export function askPoints(client, box) {
  const seen = client.game;
  const more = (submit) => [
    button(
      ".button",
      client.action("", () => submit("0")),
      t("cross_out"),
    ),
    button(".button", { onclick: () => closeDialog() }, t("enter_dice")),
    h("p.quiet.centred", {}, box.description),
  ];
  return prompt(client, box.label, {
    label: t("practise_question"),
    // On a phone, the keyboard would cover the other choices.
    input: { ...POINTS_INPUT, class: "sum", autofocus: matchMedia("(pointer: fine)").matches },
    yes: t("points_yes"),
    send: (points) => sendScore(client, "prompt", { category: box.id, points: Number(points) }, seen),
    more,
  });
}
