// The turn clock. It only shows the time: it is the server that finishes a turn.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { pause, serverNow } from "../http.js";
import { announce } from "../page.js";
import { t } from "../texts.js";
import { chime } from "./attention.js";
import { closeDialog, openDialog } from "./dialog.js";

export const CLOCKS = [30, 60, 120];
const HURRY_SECONDS = 10;

const secondsLeft = ({ deadline }) => Math.max(0, Math.round((Date.parse(deadline) - serverNow()) / 1000));

export const mustHurry = ({ game: { turn }, isMyTurn }) =>
  isMyTurn && Boolean(turn.deadline) && secondsLeft(turn) <= HURRY_SECONDS;

export async function runClock(table) {
  let warned; // of this deadline
  while (table.game.turn_seconds || table.game.adjustable_clock) {
    await pause(1000);
    if (!table.game.turn?.deadline) continue;
    table.redraw();
    if (mustHurry(table) && warned !== table.game.turn.deadline) {
      warned = table.game.turn.deadline;
      announce(t("note_hurry"));
      chime();
    }
  }
}

export function clock(turn) {
  const left = secondsLeft(turn);
  const parts = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60].slice(left < 3600 ? 1 : 0);
  const text = parts.map((part, place) => String(part).padStart(place ? 2 : 1, "0")).join(":");
  return h(
    "span.clock",
    { role: "timer", "aria-label": t("time_left"), class: left <= HURRY_SECONDS && "hurry" },
    text,
  );
}

/** For those who are about to join. */
export function clockNotice({ turn_seconds: seconds, adjustable_clock: adjustable }) {
  const words = [seconds && t("clock_is", { seconds }), adjustable && t("clock_adjustable")].filter(Boolean);
  return words.length > 0 && h("p.quiet", {}, [...words, t("clock_about")].join(" "));
}

export async function setClock(table) {
  const choice = (seconds) =>
    button(
      ".button",
      { onclick: () => closeDialog(seconds), "aria-pressed": seconds === (table.game.turn_seconds ?? 0) },
      seconds ? t("seconds", { seconds }) : t("no_clock"),
    );
  const seconds = await openDialog(t("turn_clock"), () => [
    h("p", {}, t("clock_about")),
    h("div.pair", {}, [0, ...CLOCKS].map(choice)),
  ]);
  if (seconds !== undefined) await table.send("menu", api.setClock, seconds);
}
