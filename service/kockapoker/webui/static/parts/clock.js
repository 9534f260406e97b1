// The turn clock. It only displays the time, since the server finishes an expired turn.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { pause, serverNow } from "../http.js";
import { announce } from "../notices.js";
import { t } from "../texts.js";
import { isStuck } from "./absence.js";
import { chime } from "./attention.js";
import { closeDialog, openDialog } from "./dialog.js";

export const CLOCKS = [30, 60, 120];
const HURRY_SECONDS = 10;

const secondsLeft = ({ deadline }) => Math.max(0, Math.round((Date.parse(deadline) - serverNow()) / 1000));

export const mustHurry = ({ game: { turn }, isMyTurn }) =>
  isMyTurn && Boolean(turn.deadline) && secondsLeft(turn) <= HURRY_SECONDS;

/** Redraws whatever the passing of time changes. */
export async function runClock(client) {
  let warned; // This is the deadline that the player was last warned about.
  for (;;) {
    await pause(1000);
    if (client.game.turn?.deadline || isStuck(client)) client.redraw();
    if (mustHurry(client) && warned !== client.game.turn.deadline) {
      warned = client.game.turn.deadline;
      announce(t("note_hurry"));
      chime();
    }
  }
}

export function clock({ game: { turn }, events: [created] }) {
  const left = secondsLeft(turn);
  const parts = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60].slice(left < 3600 ? 1 : 0);
  const text = parts.map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":");
  return h(
    "span.clock",
    { role: "timer", "aria-label": t("time_left"), class: left <= HURRY_SECONDS && "hurry" },
    text,
    turn.round === 1 && created.grace_seconds > 0 && h("small", {}, t("extra_time")),
  );
}

/** Returns a notice about the clock for players who are about to join. */
export function clockNotice({ turn_seconds: seconds, adjustable_clock: adjustable }) {
  const words = [seconds && t("clock_is", { seconds }), adjustable && t("clock_adjustable")].filter(Boolean);
  return words.length > 0 && h("p.quiet", {}, [...words, t("clock_about")].join(" "));
}

export async function setClock(client) {
  const choice = (seconds) =>
    button(
      ".button",
      { onclick: () => closeDialog(seconds), "aria-pressed": seconds === (client.game.turn_seconds ?? 0) },
      seconds ? t("seconds", { seconds }) : t("no_clock"),
    );
  const seconds = await openDialog(t("turn_clock"), () => [
    h("p", {}, t("clock_about")),
    h("div.pair", {}, [0, ...CLOCKS].map(choice)),
  ]);
  if (seconds !== undefined) await client.send("menu", api.setClock, seconds);
}
