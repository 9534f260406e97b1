// The fields that choose a rule set and its house rules. `chosen` holds the form's values.

import { h } from "../dom.js";
import { emoji } from "../emoji.js";
import { t } from "../texts.js";
import { numbers, select, toggle } from "./fields.js";
import { FACE_BOXES } from "./pictures.js";

const switches = () => [
  { name: "four_as_two_pairs", box: "two_pairs", label: t("four_as_two_pairs") },
  { name: "five_as_full_house", box: "full_house", label: t("five_as_full_house") },
];

const takesHouseRules = (rules) => Boolean(rules.definition.house_rules);
const allows = (rules, { box }) => takesHouseRules(rules) && rules.categories.some(({ id }) => id === box);
const switchedOn = (rules, chosen) => switches().filter((each) => allows(rules, each) && chosen[each.name]);
const throwsOf = (rules, { rolls }) => (takesHouseRules(rules) && Number(rolls)) || rules.rolls_per_turn;
const isForSmallChildren = ({ categories }) => categories.every(({ id }) => FACE_BOXES.includes(id));

/** Offers every rule set. The default and the game for small children are in sight, and the rest one tap away. */
export function rulesetPicker(rulesets, current) {
  const choice = (rules) =>
    h(
      "label.ruleset",
      { "data-key": rules.id },
      h("input", { type: "radio", name: "ruleset", value: rules.id, checked: rules === current }),
      h(
        "span",
        {},
        h("b", {}, isForSmallChildren(rules) && [emoji("🧸"), " "], h("bdi", {}, rules.name)),
        h("small", {}, `${t("round_count", { count: rules.categories.length })} · `, h("bdi", {}, rules.description)),
      ),
    );
  const first = new Set([rulesets[0], rulesets.find(isForSmallChildren) ?? rulesets[0]]);
  const others = rulesets.filter((rules) => !first.has(rules));
  const summary = h("summary", {}, t("other_rules"), others.includes(current) && h("small", {}, current.name));
  return h(
    "fieldset.rulesets",
    {},
    h("legend", {}, t("ruleset")),
    [...first].map(choice),
    h("details", { open: others.includes(current) }, summary, others.map(choice)),
  );
}

/** The fields are hidden, not removed, so that they keep their values while another rule set is chosen. */
export function houseRuleFields(rules, chosen) {
  const throws = [["", t("usual_throws", { count: rules.rolls_per_turn })], ...numbers(3)];
  const field = (each) =>
    h("div", { hidden: !allows(rules, each) }, toggle(each.label, { name: each.name, checked: Boolean(chosen[each.name]) }));
  return [
    h("div", { hidden: !takesHouseRules(rules) }, select(t("rolls_per_turn"), "rolls", throws, chosen.rolls)),
    switches().map(field),
  ];
}

export const houseRuleTexts = (rules, chosen) => [
  t("how_many_throws", { count: throwsOf(rules, chosen) }),
  ...switchedOn(rules, chosen).map(({ label }) => label),
];

/** Returns `ruleset` and `house_rules`, as the API takes them. */
export function rulesOf(rules, chosen) {
  const on = Object.fromEntries(switchedOn(rules, chosen).map(({ name }) => [name, true]));
  const houseRules = { rolls_per_turn: throwsOf(rules, chosen), ...on };
  return { ruleset: rules.id, house_rules: takesHouseRules(rules) ? houseRules : null };
}
