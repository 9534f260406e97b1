// The game in progress.

import { button, h } from "../dom.js";
import { emoji } from "../emoji.js";
import { headline, show } from "../page.js";
import { boxes } from "../parts/boxes.js";
import { clock } from "../parts/clock.js";
import { openDialog } from "../parts/dialog.js";
import { openMenu } from "../parts/menu.js";
import { nameTag, shortName } from "../parts/names.js";
import { avatar, colourOf } from "../parts/pictures.js";
import { sheet } from "../parts/sheet.js";
import { gameNotices } from "../parts/game-notices.js";
import { tray, tumble } from "../parts/tray.js";
import { levelOf, resignedMark } from "../parts/words.js";
import { t } from "../texts.js";
import { canUndo, undo } from "../turn.js";

/** Draws the game. `before` is the game as it was last drawn. */
export function drawPlay(client, before) {
  const { turn, players } = client.game;
  const title = t("turn_of", client.player(turn.seat));
  const heading = t("turn_of", {
    name: shortName(client, client.player(turn.seat), Math.floor(innerWidth / 24)),
  });
  const round = t("round", { round: turn.round, rounds: client.rules.categories.length });
  const openSheet = () => openDialog(t("whole_sheet"), () => sheet(client));
  const undoing = { "aria-label": t("undo"), ...client.action("undo", () => undo(client), !canUndo(client)) };
  const tools = [
    turn.deadline && clock(client),
    client.hasRealDice && client.mine.length > 0 && button(".tool", undoing, "↶"),
    button(".tool.narrow-only", { "aria-label": t("whole_sheet"), onclick: openSheet }, emoji("📋", "▦")),
    button(
      ".tool",
      {
        "aria-label": t("menu"),
        "aria-busy": client.busy === "menu" || null,
        onclick: () => openMenu(client),
      },
      "☰",
    ),
  ];
  const standings = { "aria-label": t("standings"), tabindex: players.length > 2 && 0 };
  const focused = document.activeElement;
  show(
    "play",
    { title, heading: [headline(heading), h("p", {}, round)], tools },
    gameNotices(client),
    h(
      "div.board",
      { class: colourOf(turn.seat) },
      h(
        "ol.standings",
        standings,
        players.map((player) => standing(client, player)),
      ),
      tray(client),
      boxes(client),
    ),
    h("div.card.wide-only", {}, sheet(client)),
  );

  const h1 = document.querySelector("h1");
  h1.classList.toggle("tight", h1.scrollWidth > h1.clientWidth);
  // The box that was just written has been replaced, so move the focus to the dice.
  if (!focused.isConnected && document.activeElement === document.body) {
    document.querySelector("[data-next]")?.focus({ preventScroll: true });
  }
  const isNewTurn = turn.number !== before.turn?.number;
  if (isNewTurn) centre(document.querySelector(".standings"), document.querySelector("[aria-current]"));
  if (turn.dice && !client.hasRealDice && (isNewTurn || turn.rolls_left !== before.turn.rolls_left))
    tumble(client);
}

/** Scrolls only this list. scrollIntoView would also scroll a page that has the game in a frame. */
function centre(list, item) {
  const [outer, inner] = [list.getBoundingClientRect(), item.getBoundingClientRect()];
  list.scrollLeft += inner.x + inner.width / 2 - (outer.x + outer.width / 2);
}

function standing(client, player) {
  const { seat, resigned, total } = player;
  const letters = Math.min(Math.max(Math.floor(innerWidth / 10 / client.game.players.length), 10), 20);
  return h(
    "li",
    { class: colourOf(seat), "aria-current": seat === client.game.turn.seat || null },
    h(
      "span.cut.standing-name",
      {},
      nameTag(client, player, letters),
      player.bot && h("span.level", {}, ` · ${levelOf(player)}`),
    ),
    resigned ? h("small", {}, resignedMark(client, seat)) : avatar(player),
    h("b", {}, total),
  );
}
