// The game in progress.

import { button, h } from "../dom.js";
import { emoji } from "../emoji.js";
import { pause, serverNow } from "../http.js";
import { headline, show } from "../page.js";
import { boxes } from "../parts/boxes.js";
import { openDialog } from "../parts/dialog.js";
import { openMenu } from "../parts/menu.js";
import { avatar, colourOf } from "../parts/pictures.js";
import { sheet } from "../parts/sheet.js";
import { tray, tumble } from "../parts/tray.js";
import { t } from "../texts.js";

const HURRY_SECONDS = 10;

/** `before` is the game as it was last drawn. */
export function drawPlay(table, before) {
  const { turn, players } = table.game;
  const title = t("turn_of", table.player(turn.seat));
  const round = t("round", { round: turn.round, rounds: table.rules.categories.length });
  const openSheet = () => openDialog(t("whole_sheet"), sheet(table));
  const tools = [
    turn.deadline && clock(turn.deadline),
    button(".tool.narrow-only", { "aria-label": t("whole_sheet"), onclick: openSheet }, emoji("📋", "▦")),
    button(".tool", { "aria-label": t("menu"), onclick: () => openMenu(table) }, "☰"),
  ];
  const standings = { "aria-label": t("standings"), tabindex: players.length > 4 && 0 };
  const focused = document.activeElement;
  show(
    "play",
    { title, heading: [headline(title), h("p", {}, round)], tools },
    h(
      "div.board",
      { class: colourOf(turn.seat) },
      h(
        "ol.standings",
        standings,
        players.map((player) => standing(player, turn)),
      ),
      tray(table),
      boxes(table),
    ),
    h("div.card.wide-only", {}, sheet(table)),
  );

  // The box that was just written is no button any more, so the focus goes on to the dice.
  if (!focused.isConnected && document.activeElement === document.body) {
    document.querySelector("[data-next]")?.focus({ preventScroll: true });
  }
  const isNewTurn = turn.number !== before.turn?.number;
  if (isNewTurn)
    document.querySelector("[aria-current]").scrollIntoView({ block: "nearest", inline: "center" });
  if (turn.dice && !table.hasRealDice && (isNewTurn || turn.rolls_left !== before.turn.rolls_left))
    tumble(table);
}

/** Only shows the time: it is the server that finishes a turn. */
export async function runClock(table) {
  while (table.game.turn_seconds) {
    await pause(1000);
    if (table.game.turn) table.redraw();
  }
}

function clock(deadline) {
  const left = Math.max(0, Math.round((Date.parse(deadline) - serverNow()) / 1000));
  const parts = [Math.floor(left / 3600), Math.floor(left / 60) % 60, left % 60].slice(left < 3600 ? 1 : 0);
  const text = parts.map((part, place) => String(part).padStart(place ? 2 : 1, "0")).join(":");
  return h(
    "span.clock",
    { role: "timer", "aria-label": t("time_left"), class: left <= HURRY_SECONDS && "hurry" },
    text,
  );
}

function standing(player, turn) {
  const { seat, name, resigned, total } = player;
  return h(
    "li",
    { class: colourOf(seat), "aria-current": seat === turn.seat || null },
    avatar(player),
    h(
      "span.standing-words",
      {},
      h("bdi.cut", {}, name),
      " ",
      resigned ? h("small", {}, t("resigned_mark")) : h("b", {}, total),
    ),
  );
}
