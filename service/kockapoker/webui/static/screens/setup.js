// Setting a game up. Every field has a default, so one tap on Start is enough.

import * as api from "../api.js";
import { button, h, shield } from "../dom.js";
import { emoji } from "../emoji.js";
import { moveOn } from "../links.js";
import { recall, remember, savePlace } from "../memory.js";
import { explain, headline, show } from "../page.js";
import { CLOCKS } from "../parts/clock.js";
import { faultLine, form, nameInput, numbers, refused, select, toggle } from "../parts/fields.js";
import { avatar } from "../parts/pictures.js";
import { practiceSwitch } from "../parts/practice.js";
import { openRules } from "../parts/rules.js";
import { t } from "../texts.js";

const MOST_SEATS = 20;
const MOST_ROBOTS = 3;
const WITH_HOUSE_RULES = "kockapoker";

export const MODES = [
  { id: "together", sign: "🙌", people: 2, words: () => [t("mode_together"), t("mode_together_about")] },
  { id: "robot", sign: "🤖", people: 1, words: () => [t("mode_robot"), t("mode_robot_about")] },
  { id: "invite", sign: "📱", people: 1, words: () => [t("mode_invite"), t("mode_invite_about")] },
  { id: "real", sign: "🎲", people: 2, words: () => [t("mode_real"), t("mode_real_about")] },
];

const standIn = (place) => t("player_number", { number: place + 1 });

export async function openSetup(mode) {
  const { rulesets } = await api.rulesets();
  const saved = recall(`setup:${mode.id}`) ?? {};
  const people = (saved.names ?? Array(mode.people).fill("")).map((name) => ({
    name,
    key: api.randomToken(),
  }));
  let chosen = saved.chosen ?? { ruleset: rulesets[0].id };
  let fault = "";
  let refusedPerson;
  let sending = false;

  async function submit(fields) {
    if (sending) return;
    [fault, refusedPerson, sending] = ["", null, true];
    draw(); // a master robot may first have to learn these rules, which takes a while
    const names = people.map(({ name }) => name.trim());
    try {
      const game = await api.create(newGame(mode, names, fields));
      const seats = game.players.filter(({ bot }) => !bot).map(({ seat }) => seat);
      const seatTokens = Object.fromEntries(seats.map((seat) => [seat, game.tokens.seats[seat - 1]]));
      savePlace(game.id, {
        token: game.tokens.host,
        host: true,
        seats,
        seatTokens,
        invite: game.invite_code,
      });
      remember("rules", rulesOf(fields));
      remember(`setup:${mode.id}`, { names, chosen: fields });
      moveOn({ game: game.id });
    } catch (error) {
      [fault, sending] = [explain(error), false];
      refusedPerson = people[error.fields[0]?.match(/^players\.(\d+)/)?.[1]];
      draw();
      document.querySelector("[aria-invalid]")?.focus();
    }
  }

  function changePeople(...splice) {
    people.splice(...splice);
    shield();
    draw();
    [...document.querySelectorAll(".people input")].at(-1).focus();
  }

  function personRow(person, place) {
    const oninput = (event) => (person.name = event.target.value);
    const remove = {
      "aria-label": t("remove_player", { name: standIn(place) }),
      onclick: () => changePeople(place, 1),
    };
    return h(
      "div.row",
      { "data-key": person.key },
      avatar({ seat: place + 1 }),
      nameInput({
        value: person.name,
        placeholder: standIn(place),
        "aria-label": standIn(place),
        oninput,
        ...refused(person === refusedPerson),
      }),
      people.length > 1 && button(".tool", remove, "✕"),
    );
  }

  function draw() {
    const [title] = mode.words();
    const room = MOST_SEATS - people.length;
    const add = () => changePeople(people.length, 0, { name: "", key: api.randomToken() });
    const onchange = (event) => {
      chosen = Object.fromEntries(new FormData(event.currentTarget));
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
        practiceSwitch(),
        h(
          "details",
          {},
          h("summary", {}, t("more_options"), h("small", {}, optionsInShort(rulesets, chosen))),
          h("div.stack", {}, ruleFields(mode, rulesets, chosen)),
        ),
        button(".link", { onclick: () => openRules(rulesOf(chosen)) }, t("how_to_play")),
        faultLine(fault),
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

function robotFields({ robot = "greedy", robots }, room) {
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
    ["optimal", "🦉", t("robot_optimal")],
  ];
  return [
    h("fieldset", {}, h("legend", {}, t("robot_level")), h("div.levels", {}, levels.map(level))),
    select(t("robot_count"), "robots", numbers(Math.min(MOST_ROBOTS, room)), robots),
  ];
}

/** They are remembered from the last game, so they must not hide altogether. */
function optionsInShort(rulesets, { ruleset, rolls, clock, draw }) {
  const rules = rulesets.find(({ id }) => id === ruleset);
  const count = ruleset === WITH_HOUSE_RULES && rolls ? rolls : rules.rolls_per_turn;
  const parts = [
    rules.name,
    t("how_many_throws", { count }),
    clock && t("seconds", { seconds: clock }),
    draw && t("draw_first"),
  ];
  return parts.filter(Boolean).join(" · ");
}

function ruleFields(mode, rulesets, chosen) {
  const usual = rulesets.find(({ id }) => id === WITH_HOUSE_RULES);
  const clocks = [["", t("no_clock")], ...CLOCKS.map((seconds) => [seconds, t("seconds", { seconds })])];
  const houseRule = (name, label) => toggle(label, { name, checked: Boolean(chosen[name]) });
  return [
    select(
      t("ruleset"),
      "ruleset",
      rulesets.map(({ id, name }) => [id, name]),
      chosen.ruleset,
    ),
    mode.id !== "real" && select(t("turn_clock"), "clock", clocks, chosen.clock),
    toggle(t("draw_first"), { name: "draw", checked: Boolean(chosen.draw) }),
    // Hidden, not taken out, so that they are still there when their rule set is chosen again.
    h(
      "div.stack",
      { hidden: chosen.ruleset !== WITH_HOUSE_RULES },
      select(t("rolls_per_turn"), "rolls", numbers(3), chosen.rolls ?? usual.rolls_per_turn),
      houseRule("four_as_two_pairs", t("four_as_two_pairs")),
      houseRule("five_as_full_house", t("five_as_full_house")),
    ),
  ];
}

function rulesOf({ ruleset, rolls, four_as_two_pairs: four, five_as_full_house: five }) {
  const houseRules = { four_as_two_pairs: Boolean(four), five_as_full_house: Boolean(five) };
  if (rolls) houseRules.rolls_per_turn = Number(rolls);
  return { ruleset, house_rules: ruleset === WITH_HOUSE_RULES ? houseRules : null };
}

/** The body of POST /v1/games. */
function newGame(mode, names, fields) {
  const robots = Array(Number(fields.robots ?? 0)).fill({ bot: fields.robot });
  return {
    players: [...names.map((name, place) => name || standIn(place)), ...robots],
    open_seats: Number(fields.guests ?? 0),
    dice_source: mode.id === "real" ? "physical" : "server",
    turn_seconds: Number(fields.clock) || null,
    adjustable_clock: mode.id !== "real",
    first_seat: fields.draw ? "random" : null,
    ...rulesOf(fields),
  };
}
