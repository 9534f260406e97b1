// The form for a new game. Every field has a default, so one tap on Start is enough.

import * as api from "../api.js";
import { button, h, ignoreDoubleTap } from "../dom.js";
import { emoji } from "../emoji.js";
import { hasCoach } from "../features.js";
import { replaceLocation } from "../links.js";
import { hostGame } from "../new-game.js";
import { loadItem, saveItem } from "../storage.js";
import { explain, headline, show } from "../page.js";
import { CLOCKS } from "../parts/clock.js";
import { errorLine, form, nameInput, numbers, invalidAttributes, select, toggle } from "../parts/fields.js";
import { avatar } from "../parts/pictures.js";
import { MAX_SEATS } from "../parts/players.js";
import { practiceSwitch } from "../parts/practice.js";
import { houseRuleFields, houseRuleTexts, rulesetPicker, rulesOf } from "../parts/rule-choice.js";
import { openRules } from "../parts/rules.js";
import { t } from "../texts.js";

const MAX_ROBOTS = 3;

export const MODES = [
  { id: "together", sign: "🙌", people: 2, words: () => [t("mode_together"), t("mode_together_about")] },
  {
    id: "robot",
    sign: "🤖",
    people: 1,
    words: () => [t("mode_robot"), hasCoach() ? t("mode_robot_about") : t("mode_robot_two_levels")],
  },
  { id: "invite", sign: "📱", people: 1, words: () => [t("mode_invite"), t("mode_invite_about")] },
  { id: "real", sign: "🎲", people: 2, words: () => [t("mode_real"), t("mode_real_about")] },
];

const defaultName = (index) => t("player_number", { number: index + 1 });

export async function openSetup(mode) {
  const { rulesets } = await api.rulesets();
  const saved = loadItem(`setup:${mode.id}`) ?? {};
  const people = (saved.names ?? Array(mode.people).fill("")).map((name) => ({
    name,
    key: api.randomToken(),
  }));
  let chosen = { ...saved.chosen };
  const rules = () => rulesets.find(({ id }) => id === chosen.ruleset) ?? rulesets[0];
  let formError = "";
  let invalidPerson;
  let sending = false;

  async function submit(fields) {
    if (sending) return;
    [formError, invalidPerson, sending] = ["", null, true];
    draw(); // The optimal robot may first need its table built, which takes a while.
    const names = people.map(({ name }) => name.trim());
    try {
      const game = await hostGame({ ...newGame(mode, names, fields), ...rulesOf(rules(), fields) });
      saveItem(`setup:${mode.id}`, { names, chosen: fields });
      replaceLocation({ game });
    } catch (error) {
      [formError, sending] = [explain(error), false];
      invalidPerson = people[error.fields[0]?.match(/^players\.(\d+)/)?.[1]];
      draw();
      ignoreDoubleTap();
      document.querySelector("[aria-invalid]")?.focus({ preventScroll: true });
      document.querySelector(".fault").scrollIntoView({ block: "center" });
    }
  }

  function changePeople(...splice) {
    people.splice(...splice);
    [formError, invalidPerson] = ["", null];
    ignoreDoubleTap();
    draw();
    [...document.querySelectorAll(".people input")].at(-1).focus();
  }

  function personRow(person, index) {
    const oninput = (event) => (person.name = event.target.value);
    const remove = {
      "aria-label": t("remove_player", { name: defaultName(index) }),
      onclick: () => changePeople(index, 1),
    };
    const row = h(
      "div.row",
      {},
      avatar({ seat: index + 1 }),
      nameInput({
        value: person.name,
        placeholder: defaultName(index),
        "aria-label": defaultName(index),
        oninput,
        ...invalidAttributes(person === invalidPerson),
      }),
      people.length > 1 && button(".tool", remove, "✕"),
    );
    return h("div.person", { "data-key": person.key }, row, person === invalidPerson && errorLine(formError));
  }

  function draw() {
    const [title] = mode.words();
    const room = MAX_SEATS - people.length;
    const add = () => changePeople(people.length, 0, { name: "", key: api.randomToken() });
    const onchange = (event) => {
      chosen = Object.fromEntries(new FormData(event.currentTarget));
      if (event.target.name === "ruleset") ignoreDoubleTap(); // The list may have moved.
      draw();
    };
    show(
      "setup",
      { title, heading: headline(title) },
      form(
        ".card.stack",
        { submit, onchange, "data-key": mode.id },
        h(
          "fieldset.stack.people",
          {},
          h("legend", {}, mode.id === "invite" ? t("who_plays_here") : t("who_plays")),
          people.map(personRow),
        ),
        room > (mode.people === 1 ? 1 : 0) && button(".button.add", { onclick: add }, "+ ", t("add_player")),
        mode.id === "robot" && robotFields(chosen, room),
        mode.id === "invite" && select(t("guest_count"), "guests", numbers(room), chosen.guests),
        rulesetPicker(rulesets, rules()),
        practiceSwitch(),
        h(
          "details",
          {},
          h("summary", {}, t("more_options"), h("small", {}, optionsSummary(rules(), chosen))),
          h("div.stack", {}, optionFields(mode, rules(), chosen)),
        ),
        button(".link", { onclick: () => openRules(rulesOf(rules(), chosen)) }, t("how_to_play")),
        !invalidPerson && errorLine(formError),
        h(
          "button.button.primary.start",
          { "aria-busy": sending || null },
          sending ? t("starting") : t("start"),
        ),
      ),
    );
  }

  draw();
}

function robotFields({ robot: saved = "greedy", robots }, room) {
  const robot = saved === "optimal" && !hasCoach() ? "greedy" : saved;
  const level = ([value, sign, label]) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name: "robot", value, checked: value === robot }),
      emoji(sign),
      label,
    );
  const levels = [
    ["random", "🐣", t("robot_random")],
    ["greedy", "🐥", t("robot_greedy")],
    ...(hasCoach() ? [["optimal", "🦉", t("robot_optimal")]] : []),
  ];
  return [
    h("fieldset", {}, h("legend", {}, t("robot_level")), h("div.levels", {}, levels.map(level))),
    select(t("robot_count"), "robots", numbers(Math.min(MAX_ROBOTS, room)), robots),
  ];
}

/** Summarises the collapsed options. They are remembered from the last game, so they must stay visible. */
function optionsSummary(rules, chosen) {
  const { clock, draw } = chosen;
  const parts = [
    ...houseRuleTexts(rules, chosen),
    clock && t("seconds", { seconds: clock }),
    draw && t("draw_first"),
  ];
  return parts.filter(Boolean).join(" · ");
}

function optionFields(mode, rules, chosen) {
  const clocks = [["", t("no_clock")], ...CLOCKS.map((seconds) => [seconds, t("seconds", { seconds })])];
  return [
    mode.id !== "real" && select(t("turn_clock"), "clock", clocks, chosen.clock),
    toggle(t("draw_first"), { name: "draw", checked: Boolean(chosen.draw) }),
    houseRuleFields(rules, chosen),
  ];
}

/** Returns the body of POST /v1/games, without its rules. */
function newGame(mode, names, fields) {
  const robots = Array(Number(fields.robots ?? 0)).fill({ bot: fields.robot });
  return {
    players: [...names.map((name, index) => name || defaultName(index)), ...robots],
    open_seats: Number(fields.guests ?? 0),
    dice_source: mode.id === "real" ? "physical" : "server",
    turn_seconds: Number(fields.clock) || null,
    adjustable_clock: mode.id !== "real",
    first_seat: fields.draw ? "random" : null,
  };
}
