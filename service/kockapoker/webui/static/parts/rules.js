// The How to play dialog for the chosen rules. The boxes, examples and bonuses come from the server.

import * as api from "../api.js";
import { h } from "../dom.js";
import { emoji } from "../emoji.js";
import { t } from "../texts.js";
import { openDialog } from "./dialog.js";
import { boxPicture, diceRow } from "./pictures.js";

function jokerRule({ definition: { joker }, categories }) {
  if (!joker) return null;
  const box = categories.find(({ id }) => id === "five_of_a_kind").label;
  return h("p", {}, joker.mode === "free" ? t("rule_free_joker", { box }) : t("rule_joker", { box }));
}

/** Opens the dialog. `chosen` is a game, or any object with `ruleset` and `house_rules`. */
export async function openRules(chosen) {
  const rules = await api.rulesOf(chosen);
  const line = (picture, label, ...below) => h("li", {}, picture, h("span", {}, h("b", {}, label), below));
  const box = ({ id, label, description, example }) =>
    line(boxPicture(id), label, h("small", {}, description), diceRow(example));
  const bonus = ({ label, description, points }) =>
    line(emoji("⭐"), `${label}: +${points}`, h("small", {}, description));
  const steps = [
    t("rule_turns"),
    rules.rolls_per_turn > 1 ? t("rule_throws", { count: rules.rolls_per_turn }) : t("rule_one_throw"),
    t("rule_write"),
    t("rule_end", { rounds: rules.categories.length }),
  ];
  openDialog(`${t("how_to_play")} · ${rules.name}`, () => [
    h(
      "ol.steps",
      {},
      steps.map((step) => h("li", {}, step)),
    ),
    h("ul.rules", {}, rules.categories.map(box), rules.bonuses.map(bonus)),
    jokerRule(rules),
    h("a.button", { href: api.blankSheetUrl(chosen), target: "_blank" }, t("blank_pdf")),
  ]);
}
