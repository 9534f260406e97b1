// The dice and their buttons: thrown by the server, or typed in from a real table.

import { button, h, unseen } from "../dom.js";
import { emoji } from "../emoji.js";
import { t } from "../texts.js";
import * as turn from "../turn.js";
import { mustHurry } from "./clock.js";
import { dieLabel, keypad, typedDice } from "./keypad.js";
import { latestTurns } from "./news.js";
import { die } from "./pictures.js";
import { entry } from "./words.js";

export function tray(table) {
  const [classes, content, onkey] = table.hasRealDice
    ? [".tray.real", realTray(table), typeKey]
    : [".tray", serverTray(table), holdKey];
  const onkeydown = (event) => {
    if (!(event.ctrlKey || event.metaKey || event.altKey || event.repeat)) onkey(table, event.key);
  };
  return h(`section${classes}`, { "aria-label": t("dice"), onkeydown }, content);
}

/** Tumbles the dice that were just thrown. */
export function tumble(table) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const hold = turn.holdOf(table);
  document.querySelectorAll(".dice .die").forEach((element, place) => {
    if (hold[place]) return;
    const spin = place % 2 ? 1 : -1;
    const frames = [
      { transform: `translateY(-36px) rotate(${spin * 400}deg) scale(0.5)`, opacity: 0.2 },
      { transform: `translateY(3px) rotate(${spin * 30}deg)`, opacity: 1, offset: 0.65 },
      { transform: `translateY(-6px) rotate(${spin * -8}deg)`, offset: 0.82 },
      { transform: "none" },
    ];
    element.animate(frames, { duration: turn.THROW_MS - place * 40, easing: "ease-out" });
  });
}

function serverTray(table) {
  const { dice, rolls_left: left } = table.game.turn;
  const hold = turn.holdOf(table);
  const holdable = turn.canHold(table);
  const dieButton = (face, place) => {
    const held = hold[place] && left > 0;
    const label = dieLabel(face, place) + (held ? `, ${t("held")}` : "");
    return button(
      ".die-button",
      {
        "aria-label": label,
        "aria-pressed": held,
        off: !holdable,
        onclick: () => turn.toggleHold(table, place),
      },
      die(face),
      held && h("span.tag", { "aria-hidden": true }, t("held")),
    );
  };
  const showsLatest = !dice && table.written.length > 0 && !mustHurry(table);
  return [
    note(table, serverNote(table)),
    showsLatest ? latestTurns(table) : h("div.dice", {}, turn.diceOf(table).map(dieButton)),
    h("div.actions", {}, throwButton(table), table.mine.length > 0 && hintButton(table)),
  ];
}

function serverNote(table) {
  const { dice, rolls_left: left } = table.game.turn;
  if (!table.isMyTurn) return table.mine.length ? "" : t("watching");
  if (!dice) return table.written.length ? "" : t("note_first");
  if (!left) return t("note_write");
  return turn.holdOf(table).includes(false) ? t("note_hold") : t("note_all_held");
}

function throwButton(table) {
  const { seat, dice, rolls_left: left } = table.game.turn;
  let label = dice ? t("throw_again") : t("throw");
  if (!left) label = t("pick_box");
  if (!table.isMyTurn) label = t("wait_for", table.player(seat));
  const dots = [
    h("span.dots", { "aria-hidden": true }, "●".repeat(left)),
    unseen(t("throws_left", { count: left })),
  ];
  return button(
    ".button.primary.throw",
    {
      id: "throw",
      "data-next": true,
      ...table.action("throw", () => turn.throwDice(table), !turn.canThrow(table)),
    },
    h("span.cut", {}, label),
    left > 0 && dots,
  );
}

function holdKey(table, key) {
  if (/^[1-5]$/.test(key)) turn.toggleHold(table, key - 1);
}

function realTray(table) {
  const dice = turn.diceOf(table);
  const off = !table.isMyTurn || Boolean(table.busy);
  const set = (place, face) => turn.setDie(table, place, face);
  const thrown = table.action("dice", () => turn.recordThrow(table));
  return [
    h(
      "div.note-row",
      { "aria-busy": table.busy === "dice" || null },
      note(table, realNote(table, dice)),
      turn.mayBeThrow(table) && !turn.hintOf(table) && button(".button", thrown, t("was_throw")),
      table.isMyTurn && !dice.includes(null) && hintButton(table),
    ),
    typedDice(dice, set, off),
    table.mine.length > 0 && keypad(dice, set, off),
  ];
}

function realNote(table, dice) {
  const last = table.written.at(-1);
  if (last && !dice.some(Boolean)) return t("news_scored", entry(table, last));
  if (!table.isMyTurn) return t("wait_for", table.player(table.game.turn.seat));
  if (turn.mayBeThrow(table)) return t("note_changed");
  return dice.includes(null) ? t("note_type") : t("note_typed");
}

function typeKey(table, key) {
  const dice = turn.diceOf(table);
  if (/^[1-6]$/.test(key)) turn.setDie(table, dice.indexOf(null), Number(key));
  if (key === "Backspace") turn.setDie(table, dice.findLastIndex(Boolean), null);
}

function note(table, usual) {
  const hint = turn.hintOf(table);
  if (mustHurry(table)) return h("p.note.urgent", {}, t("note_hurry"));
  if (hint) return h("p.note.hinted", {}, emoji("💡"), " ", hint.text);
  return turn.offerOf(table).joker ? h("p.note.urgent", {}, t("note_joker")) : h("p.note", {}, usual);
}

function hintButton(table) {
  const off = !table.isMyTurn || Object.keys(turn.offerOf(table).options).length === 0;
  const ask = table.action("", () => turn.askCoach(table), off);
  return button(".button", ask, emoji("💡"), t("hint"));
}
