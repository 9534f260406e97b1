// Opens a game, and draws the screen that fits its status.

import { ignoreDoubleTap } from "../dom.js";
import { link } from "../links.js";
import { toast } from "../notices.js";
import { keepAwake } from "../parts/attention.js";
import { runClock } from "../parts/clock.js";
import { closePassingDialogs, redrawDialogs } from "../parts/dialog.js";
import { offerWin } from "../parts/leaving.js";
import { showNews } from "../parts/news.js";
import { askToPlay, followSeries } from "../parts/rematch.js";
import { findOwnSeat, takeSeat, warnIfNotSaved } from "../parts/seat-link.js";
import { GameClient } from "../game-client.js";
import { rememberGame } from "../past-games.js";
import { t } from "../texts.js";
import { checkTokens } from "../tokens.js";
import { syncTypedDice } from "../turn.js";
import { cancelJoining, drawJoin, finishJoining } from "./join.js";
import { drawLobby } from "./lobby.js";
import { drawPlay } from "./play.js";
import { drawResults } from "./results.js";

const changesRights = ({ type }) => type === "seat_recovered" || type === "joined";

/** Opens a game. `invite` and `token` come from the link. */
export async function openGame(id, { invite, token }, leaving) {
  const client = new GameClient(id, draw);
  // Without its secrets, the URL is safe to give to watchers.
  const dropSecrets = () => history.replaceState(null, "", link({ game: id }));
  let drawn; // This is the game as it was last drawn.

  function draw() {
    if (leaving.aborted) return;
    const { game, membership } = client;
    const before = drawn ?? game;
    drawn = game;
    const seated = client.mine.length > 0 || membership.host;
    const mayJoin = game.status === "waiting" || membership.joining;
    if (invite && (seated || !mayJoin)) {
      if (!seated && game.turn && !membership.token) toast(t("no_seat_left"));
      invite = null;
      dropSecrets();
    }
    if (game.status !== before.status) closePassingDialogs();
    if (game.players.length !== before.players.length) ignoreDoubleTap(); // The lobby's buttons have moved.

    if (invite) drawJoin(client, invite);
    else if (game.status === "waiting") drawLobby(client);
    else if (game.status === "playing") drawPlay(client, before);
    else drawResults(client);
    redrawDialogs();
    showNews(client, before);
    keepAwake(game.status === "waiting" || game.status === "playing");
    if (membership.token) rememberGame(client);
    if (game.turn) syncTypedDice(client);
    warnIfNotSaved(client);
    askToPlay(client);
    offerWin(client);
    if (game.turn && client.events.slice(before.version).some(changesRights)) checkTokens(client);
  }

  async function findSeats() {
    await (token ? takeSeat(client, token) : findOwnSeat(client));
    await checkTokens(client);
  }

  leaving.addEventListener("abort", () => {
    keepAwake(false);
    cancelJoining(client);
  });
  if (token) dropSecrets();
  await client.load();
  finishJoining(client); // A reload may have interrupted a join.
  runClock(client);
  addEventListener("resize", draw, { signal: leaving }); // Names are shortened to fit.
  await Promise.all([findSeats(), client.follow(), followSeries(client)]);
}
