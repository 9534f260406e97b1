// The dice and their buttons: thrown by the server, or typed in from a real table.

import { button, h, screenReaderText } from "../dom.js";
import { emoji } from "../emoji.js";
import { hasCoach } from "../features.js";
import { t } from "../texts.js";
import * as turn from "../turn.js";
import { absenceButton, isStuck } from "./absence.js";
import { mustHurry } from "./clock.js";
import { dieLabel, keypad, typedDice } from "./keypad.js";
import { shortName } from "./names.js";
import { latestTurns } from "./news.js";
import { die } from "./pictures.js";
import { entry } from "./words.js";

export function tray(client) {
  const [classes, content, onkey] = client.hasRealDice
    ? [".tray.real", realTray(client), onFaceKey]
    : [".tray", serverTray(client), onHoldKey];
  const onkeydown = (event) => {
    if (!(event.ctrlKey || event.metaKey || event.altKey || event.repeat)) onkey(client, event.key);
  };
  return h(`section${classes}`, { "aria-label": t("dice"), onkeydown }, content);
}

/** Animates the dice that were just thrown. */
export function tumble(client) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const hold = turn.holdOf(client);
  document.querySelectorAll(".dice .die").forEach((element, index) => {
    if (hold[index]) return;
    const spin = index % 2 ? 1 : -1;
    const frames = [
      { transform: `translateY(-36px) rotate(${spin * 400}deg) scale(0.5)`, opacity: 0.2 },
      { transform: `translateY(3px) rotate(${spin * 30}deg)`, opacity: 1, offset: 0.65 },
      { transform: `translateY(-6px) rotate(${spin * -8}deg)`, offset: 0.82 },
      { transform: "none" },
    ];
    element.animate(frames, { duration: turn.THROW_MS - index * 40, easing: "ease-out" });
  });
}

function serverTray(client) {
  const { dice, rolls_left: left } = client.game.turn;
  const hold = turn.holdOf(client);
  const holdable = turn.canHold(client);
  const dieButton = (face, index) => {
    const held = hold[index] && left > 0;
    const label = dieLabel(face, index) + (held ? `, ${t("held")}` : "");
    return button(
      ".die-button",
      {
        "aria-label": label,
        "aria-pressed": held,
        off: !holdable,
        onclick: () => turn.toggleHold(client, index),
      },
      die(face),
      held && h("span.tag", { "aria-hidden": true }, t("held")),
    );
  };
  const showsLatest = !dice && client.written.length > 0 && !mustHurry(client);
  return [
    note(client, serverNote(client)),
    showsLatest ? latestTurns(client) : h("div.dice", {}, turn.diceOf(client).map(dieButton)),
    h(
      "div.actions",
      {},
      isStuck(client)
        ? absenceButton(client)
        : [throwButton(client), client.mine.length > 0 && hintButton(client)],
    ),
  ];
}

function serverNote(client) {
  const { dice, rolls_left: left } = client.game.turn;
  if (!client.isMyTurn) return client.mine.length ? "" : t("watching");
  if (!dice) return client.written.length ? "" : t("note_first");
  if (!left) return t("note_write");
  return turn.holdOf(client).includes(false) ? t("note_hold") : t("note_all_held");
}

function throwButton(client) {
  const { seat, dice, rolls_left: left } = client.game.turn;
  let label = dice ? t("throw_again") : t("throw");
  if (!left) label = t("pick_box");
  if (!client.isMyTurn) label = t("wait_for", { name: shortName(client, client.player(seat), 12) });
  const dots = [
    h("span.dots", { "aria-hidden": true }, "●".repeat(left)),
    screenReaderText(t("throws_left", { count: left })),
  ];
  return button(
    ".button.primary.throw",
    {
      id: "throw",
      "data-next": true,
      ...client.action("throw", () => turn.throwDice(client), !turn.canThrow(client)),
    },
    h("span.names", {}, label),
    client.isMyTurn && left > 0 && dots,
  );
}

function onHoldKey(client, key) {
  if (/^[1-5]$/.test(key)) turn.toggleHold(client, key - 1);
}

function realTray(client) {
  const dice = turn.diceOf(client);
  const off = !client.isMyTurn || Boolean(client.busy);
  const set = (index, face) => turn.setDie(client, index, face);
  const recordAction = client.action("dice", () => turn.recordThrow(client));
  return [
    h(
      "div.note-row",
      { "aria-busy": client.busy === "dice" || null },
      note(client, realNote(client, dice)),
      turn.mayBeThrow(client) && !turn.hintOf(client) && button(".button", recordAction, t("was_throw")),
      client.isMyTurn && !dice.includes(null) && hintButton(client),
    ),
    typedDice(dice, set, off),
    isStuck(client)
      ? h("div.actions", {}, absenceButton(client))
      : client.mine.length > 0 && keypad(dice, set, off),
  ];
}

function realNote(client, dice) {
  const last = client.written.at(-1);
  if (last && !dice.some(Boolean)) return t("news_scored", entry(client, last));
  if (!client.isMyTurn) return t("wait_for", client.player(client.game.turn.seat));
  if (turn.mayBeThrow(client)) return t("note_changed");
  if (!dice.includes(null)) return t("note_typed");
  return turn.mayWritePoints(client) ? t("note_type_or_points") : t("note_type");
}

function onFaceKey(client, key) {
  const dice = turn.diceOf(client);
  if (/^[1-6]$/.test(key)) turn.setDie(client, dice.indexOf(null), Number(key));
  if (key === "Backspace") turn.setDie(client, dice.findLastIndex(Boolean), null);
}

function note(client, usual) {
  const hint = turn.hintOf(client);
  if (mustHurry(client)) return h("p.note.urgent", {}, t("note_hurry"));
  if (hint) return h("p.note.hinted", {}, emoji("💡"), " ", hint.text);
  if (!turn.scoringOptionsOf(client).joker) return h("p.note", {}, usual);
  const isFree = client.rules.definition.joker.mode === "free";
  return h("p.note.urgent", {}, isFree ? t("note_free_joker") : t("note_joker"));
}

function hintButton(client) {
  if (!hasCoach()) return null;
  const off = !client.isMyTurn || Object.keys(turn.scoringOptionsOf(client).options).length === 0;
  const ask = client.action("", () => turn.askCoach(client), off);
  return button(".button", ask, emoji("💡"), t("hint"));
}
