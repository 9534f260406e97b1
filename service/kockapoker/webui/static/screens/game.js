// Opens a game, and draws the screen that fits its status.

import { shield } from "../dom.js";
import { link } from "../links.js";
import { toast } from "../page.js";
import { closeDialog } from "../parts/dialog.js";
import { tellNews } from "../parts/news.js";
import { Table } from "../table.js";
import { t } from "../texts.js";
import { sendTyped } from "../turn.js";
import { drawJoin, finishJoining } from "./join.js";
import { drawLobby } from "./lobby.js";
import { drawPlay, runClock } from "./play.js";
import { drawResults } from "./results.js";

export async function openGame(id, invite, leaving) {
  const table = new Table(id, draw);
  let drawn; // the game as it was last drawn

  function draw() {
    if (leaving.aborted) return;
    const { game } = table;
    const before = drawn ?? game;
    drawn = game;
    const seated = table.mine.length > 0 || table.place.host;
    const mayJoin = game.status === "waiting" || table.place.joining;
    if (invite && (seated || !mayJoin)) {
      if (!seated && game.turn && !table.place.token) toast(t("no_seat_left"));
      invite = null;
      history.replaceState(null, "", link({ game: id })); // an address that is safe to pass to watchers
    }
    if (game.status !== before.status) closeDialog();
    // The last box gives way to the Rematch button, and a removed guest's line to the next one's.
    if ((before.turn && !game.turn) || game.players.length < before.players.length) shield(document.body);

    if (invite) drawJoin(table, invite);
    else if (game.status === "waiting") drawLobby(table);
    else if (game.status === "playing") drawPlay(table, before);
    else drawResults(table);
    tellNews(table, before);
  }

  await table.load();
  // A reload may have cut these short.
  finishJoining(table);
  sendTyped(table);
  runClock(table);
  await table.follow();
}
