// The How to play dialog for the chosen rules. The boxes, examples and bonuses come from the server.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { emoji } from "../emoji.js";
import { hasPdfs } from "../features.js";
import { pointsText, t } from "../texts.js";
import { openDialog } from "./dialog.js";
import { boxPicture, diceRow } from "./pictures.js";

function jokerRule({ definition: { joker }, categories }) {
  if (!joker) return null;
  const box = categories.find(({ id }) => id === "five_of_a_kind").label;
  return h("p", {}, joker.mode === "free" ? t("rule_free_joker", { box }) : t("rule_joker", { box }));
}

/** Opens the dialog. `chosen` is a game, or any object with `ruleset` and `house_rules`. */
export async function openRules(chosen, options) {
  const rules = await api.rulesOf(chosen);
  const scores = await Promise.all(rules.categories.map(({ example }) => api.scores(chosen, example)));
  const line = (picture, label, ...below) =>
    h("li", {}, picture, h("span.names", {}, h("b", {}, label), below));
  const box = ({ id, label, description, example }, index) => {
    const { counted, points } = scores[index];
    const scored = h("span.example", {}, diceRow(example, counted[id]), pointsText(points[id]));
    return line(boxPicture(id), label, h("small", {}, description), scored);
  };
  const bonus = ({ label, description, points }) =>
    line(emoji("⭐"), `${label}: +${points}`, h("small", {}, description));
  const steps = [
    t("rule_turns"),
    rules.rolls_per_turn > 1 ? t("rule_throws", { count: rules.rolls_per_turn }) : t("rule_one_throw"),
    rules.definition.in_order ? t("rule_write_in_order") : t("rule_write"),
    t("rule_end", { rounds: rules.categories.length }),
  ];
  const draw = () => [
    h(
      "ol.steps",
      {},
      steps.map((step) => h("li", {}, step)),
    ),
    h("p.quiet", {}, t("rule_examples")),
    h("ul.rules", {}, rules.categories.map(box), rules.bonuses.map(bonus)),
    jokerRule(rules),
    hasPdfs() && h("a.button", { href: api.blankSheetUrl(chosen), target: "_blank" }, t("blank_pdf")),
  ];
  openDialog(`${t("how_to_play")} · ${rules.name}`, draw, options);
}

/** Lists every rule set in a dialog. `control` creates the button or link for one. */
async function chooseGame(title, control) {
  const { rulesets } = await api.rulesets();
  const label = ({ name, categories }) =>
    h("span.names", {}, h("bdi", {}, name), h("small", {}, t("round_count", { count: categories.length })));
  openDialog(title, () => [
    h("p", {}, t("which_game")),
    rulesets.map((rules) => control({ ruleset: rules.id }, label(rules))),
  ]);
}

export const chooseRules = () =>
  chooseGame(t("how_to_play"), (chosen, label) =>
    button(".button.item", { onclick: () => openRules(chosen, { nested: true }) }, label),
  );

export const chooseBlankSheet = () =>
  chooseGame(t("blank_pdf"), (chosen, label) =>
    h("a.button.item", { href: api.blankSheetUrl(chosen), target: "_blank" }, label),
  );
