// The game in progress.

import { button, h } from "../dom.js";
import { emoji } from "../emoji.js";
import { headline, show } from "../page.js";
import { boxes } from "../parts/boxes.js";
import { clock } from "../parts/clock.js";
import { openDialog } from "../parts/dialog.js";
import { openMenu } from "../parts/menu.js";
import { avatar, colourOf } from "../parts/pictures.js";
import { sheet } from "../parts/sheet.js";
import { tray, tumble } from "../parts/tray.js";
import { levelOf, resignedMark } from "../parts/words.js";
import { t } from "../texts.js";
import { canUndo, undo } from "../turn.js";

/** `before` is the game as it was last drawn. */
export function drawPlay(table, before) {
  const { turn, players } = table.game;
  const title = t("turn_of", table.player(turn.seat));
  const round = t("round", { round: turn.round, rounds: table.rules.categories.length });
  const openSheet = () => openDialog(t("whole_sheet"), () => sheet(table));
  const undoing = { "aria-label": t("undo"), ...table.action("undo", () => undo(table), !canUndo(table)) };
  const tools = [
    turn.deadline && clock(turn),
    table.hasRealDice && table.mine.length > 0 && button(".tool", undoing, "↶"),
    button(".tool.narrow-only", { "aria-label": t("whole_sheet"), onclick: openSheet }, emoji("📋", "▦")),
    button(
      ".tool",
      { "aria-label": t("menu"), "aria-busy": table.busy === "menu" || null, onclick: () => openMenu(table) },
      "☰",
    ),
  ];
  const standings = { "aria-label": t("standings"), tabindex: players.length > 2 && 0 };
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
        players.map((player) => standing(table, player)),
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

function standing(table, player) {
  const { seat, name, resigned, total } = player;
  return h(
    "li",
    { class: colourOf(seat), "aria-current": seat === table.game.turn.seat || null },
    h("span.cut.standing-name", {}, h("bdi", {}, name), player.bot && ` · ${levelOf(player)}`),
    avatar(player),
    resigned ? h("small", {}, resignedMark(table, seat)) : h("b", {}, total),
  );
}
