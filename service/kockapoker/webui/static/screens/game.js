// Opens a game, and draws the screen that fits its status.

import { shield } from "../dom.js";
import { link } from "../links.js";
import { savePlace } from "../memory.js";
import { toast } from "../page.js";
import { keepAwake } from "../parts/attention.js";
import { runClock } from "../parts/clock.js";
import { closeDialog, redrawDialog } from "../parts/dialog.js";
import { isReading, tellNews } from "../parts/news.js";
import { findOwnSeat, takeSeat } from "../parts/seat-link.js";
import { Table } from "../table.js";
import { t } from "../texts.js";
import { priceTyped } from "../turn.js";
import { drawJoin, finishJoining } from "./join.js";
import { drawLobby } from "./lobby.js";
import { drawPlay } from "./play.js";
import { drawResults } from "./results.js";

/** `invite` and `token` are what the link held. */
export async function openGame(id, { invite, token }, leaving) {
  const table = new Table(id, draw);
  const dropSecrets = () => history.replaceState(null, "", link({ game: id })); // safe to pass to watchers
  let drawn; // the game as it was last drawn

  function draw() {
    if (leaving.aborted) return;
    const { game, place } = table;
    const before = drawn ?? game;
    drawn = game;
    const seated = table.mine.length > 0 || place.host;
    const mayJoin = game.status === "waiting" || place.joining;
    if (invite && (seated || !mayJoin)) {
      if (!seated && game.turn && !place.token) toast(t("no_seat_left"));
      invite = null;
      dropSecrets();
    }
    if (game.status !== before.status && !isReading(table)) closeDialog();
    if (game.players.length !== before.players.length) shield(); // the lobby's buttons move

    if (invite) drawJoin(table, invite);
    else if (game.status === "waiting") drawLobby(table);
    else if (game.status === "playing") drawPlay(table, before);
    else drawResults(table);
    redrawDialog();
    tellNews(table, before);
    keepAwake(game.status === "waiting" || game.status === "playing");
    if (place.token && place.summary?.updated !== game.updated_at) saveSummary(table);
    if (game.turn) priceTyped(table);
  }

  leaving.addEventListener("abort", () => keepAwake(false));
  if (token) dropSecrets();
  await table.load();
  finishJoining(table); // a reload may have cut it short
  runClock(table);
  await Promise.all([token ? takeSeat(table, token) : findOwnSeat(table), table.follow()]);
}

function saveSummary({ id, game, rules }) {
  const summary = {
    names: game.players.map(({ name }) => name),
    totals: game.players.map(({ total }) => total),
    status: game.status,
    updated: game.updated_at,
    rules: rules.name,
    real: game.dice_source === "physical",
    round: game.turn?.round,
    rounds: rules.categories.length,
  };
  savePlace(id, { summary });
}
