// The end of a game: who won, why, and what next.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { emoji, emojiOr } from "../emoji.js";
import { pause } from "../http.js";
import { link } from "../links.js";
import { membershipOf, saveMembership } from "../storage.js";
import { headline, show } from "../page.js";
import { chart } from "../parts/chart.js";
import { confirm } from "../parts/dialog.js";
import { latestTurns, openHistory } from "../parts/news.js";
import { oddsChart } from "../parts/odds.js";
import { avatar } from "../parts/pictures.js";
import { sheet } from "../parts/sheet.js";
import { testNotice } from "../parts/test-notice.js";
import { leftOut, levelOf, resignedMark, describeEvent } from "../parts/words.js";
import { listText, pointsText, t } from "../texts.js";
import { canUndo, undo } from "../turn.js";

const MEDALS = { 1: "🥇", 2: "🥈", 3: "🥉" };
const CONFETTI = 14;
const ODDS_POLL_MS = 3000;
const MAX_ODDS_POLLS = 60;
const GRACE_SECONDS = 120;

export function drawResults(client) {
  const { game } = client;
  const finished = game.status === "finished";
  const title = finished ? verdict(client) : t("abandoned");
  const ranked = [...game.players].sort(
    (a, b) => (a.rank ?? Infinity) - (b.rank ?? Infinity) || a.seat - b.seat,
  );
  const confetti = h(
    "div.confetti",
    {},
    Array.from({ length: CONFETTI }, (_, n) => h(`i.colour-${n % 6}`)),
  );
  const ending = game.forfeited ? t("won_by_forfeit") : leftOut(client);
  const note = finished ? ending : describeEvent(client, client.latest("abandoned"));
  show(
    "results",
    { title },
    h("div.hero", {}, finished && confetti, emoji(finished ? "🏆" : "🏳️"), headline(title)),
    h(
      "div.stack",
      {},
      h(
        "section.card.stack",
        {},
        h(
          "ol.stack.ranking",
          {},
          ranked.map((player) => rankLine(client, player, finished)),
        ),
        note && h("p", {}, note),
        testNotice(game),
        finished && rematchButton(client),
        canUndo(client) &&
          button(
            ".button",
            client.action("undo", () => undo(client)),
            t("undo_last"),
          ),
        h(
          "div.pair",
          {},
          h("a.button", { href: api.sheetUrl(game), target: "_blank" }, t("sheet_pdf")),
          h("a.button", { href: link() }, t("new_game")),
        ),
        button(".link", { onclick: () => openHistory(client) }, t("history")),
      ),
      finished && lastOfRobots(client),
      finished && !client.hasRealDice && hasFullSheet(game) && review(client),
    ),
    h("div.card", {}, sheet(client)),
  );
}

const hasFullSheet = ({ players }) => players.some(({ sheet }) => !Object.values(sheet).includes(null));

function verdict(client) {
  const { winners, players } = client.game;
  const names = winners.map((seat) => client.player(seat).name);
  if (players.length === 1) return t("solo_result", players[0]);
  return names.length === 1 ? t("wins", { name: names[0] }) : t("tie", { names: listText(names) });
}

function rankLine(client, player, finished) {
  const rank = finished && player.rank;
  const rankBadge = h(
    "span.place",
    rank ? { role: "img", "aria-label": `${rank}.` } : {},
    rank && emojiOr(MEDALS[rank], `${rank}.`),
  );
  const points = player.resigned ? resignedMark(client, player.seat) : pointsText(player.total);
  return h(
    "li.row",
    {},
    finished && rankBadge,
    avatar(player),
    h("span.names.grow", {}, h("bdi", {}, player.name), player.bot && h("small", {}, levelOf(player))),
    h("b", {}, points),
  );
}

/** Lists the robots' final turns, which came after the last person's and so were never shown. */
function lastOfRobots(client) {
  const turns = client.written.slice(
    client.written.findLastIndex(({ seat }) => !client.player(seat).bot) + 1,
  );
  const last = turns.slice(-client.game.players.length);
  return (
    last.length > 0 && h("section.card.stack", {}, h("h2", {}, t("robots_last")), latestTurns(client, last))
  );
}

const hasOdds = ({ definition }) => !definition.upper_bonus && !definition.joker;

function review(client) {
  const first = client.lazily("review", () => api.review(client.game));
  const wantsOdds = hasOdds(client.rules) && client.game.players.length > 1;
  // The first review with these rules makes the server start building their odds.
  const later = first?.odds === null && hasOdds(client.rules) ? client.lazily("odds", () => waitForOdds(client)) : first;
  const answer = later ?? first;
  const content = answer ? chart(client, answer) : h("p.quiet", {}, t("coach_thinks"));
  const pending = () => h("p.card", { role: "status" }, later ? t("odds_failed") : t("odds_coming"));
  return [
    h("section.card.stack", {}, h("h2", {}, t("review")), content),
    answer && wantsOdds && (answer.odds ? oddsChart(client, answer) : pending()),
  ];
}

/** Returns the review once it has odds, or without them if that takes too long. */
async function waitForOdds(client) {
  for (let polls = 1; ; polls++) {
    await pause(ODDS_POLL_MS);
    const answer = await api.review(client.game);
    if (answer.odds || polls === MAX_ODDS_POLLS) return answer;
  }
}

function rematchButton(client) {
  const takesPart = client.membership.host || client.mine.length > 0;
  const begun = client.game.rematch_id;
  const mayAsk = takesPart && (client.game.allow_rematch || client.membership.host);
  if (!mayAsk && !begun) return null;
  const label = !begun ? t("rematch") : client.mine.length > 0 ? t("rematch_join") : t("rematch_watch");
  return button(
    ".button.primary",
    client.action("rematch", () => enterRematch(client, takesPart)),
    label,
  );
}

async function enterRematch(client, takesPart) {
  const { game } = client;
  const warnings = [client.hasRealDice && t("rematch_ends_undo"), leftOut(client)].filter(Boolean);
  const asks = !game.rematch_id && warnings.length > 0;
  if (asks && !(await confirm(t("rematch_title"), warnings.join(" "), t("rematch_yes")))) return;
  const { token, host, seatTokens } = client.membership;
  const seats = client.mine.map(({ seat }) => seat);
  // The next seat begins. The first turns get extra time, since the others have yet to open the game.
  const body = { first_seat: client.latest("started").seats[1], grace_seconds: game.turn_seconds && GRACE_SECONDS };
  await client.runExclusive("rematch", async () => {
    const id = game.rematch_id ?? (await api.rematch(game, token, body)).id;
    // Seats keep their numbers in a rematch, and tokens their rights.
    if (takesPart && !membershipOf(id).token) saveMembership(id, { token, host, seats, seatTokens });
    location.assign(link({ game: id }));
  });
}
