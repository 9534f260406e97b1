// The end of a game: who won, why, and what next.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { emoji, emojiOr } from "../emoji.js";
import { hasCoach, hasPdfs } from "../features.js";
import { pause } from "../http.js";
import { link } from "../links.js";
import { headline, show } from "../page.js";
import { chart } from "../parts/chart.js";
import { latestTurns, openHistory } from "../parts/news.js";
import { oddsChart } from "../parts/odds.js";
import { avatar } from "../parts/pictures.js";
import { mayRename, openPlayers } from "../parts/players.js";
import { hasLapsed, rematchControls, rematchOffer } from "../parts/rematch.js";
import { sheet } from "../parts/sheet.js";
import { gameNotices } from "../parts/game-notices.js";
import { levelOf, resignedMark, describeEvent, verdict, winnersOf } from "../parts/words.js";
import { pointsText, t } from "../texts.js";
import { canUndo, undo } from "../turn.js";

const MEDALS = { 1: "🥇", 2: "🥈", 3: "🥉" };
const CONFETTI = 14;
const ODDS_POLL_MS = 3000;
const MAX_ODDS_POLLS = 60;

export function drawResults(client) {
  const { game } = client;
  const finished = game.status === "finished";
  const names = game.players.map(({ name }) => name);
  const title = finished ? verdict(names, winnersOf(game)) : hasLapsed(game) ? t("lapsed") : t("abandoned");
  const ranked = [...game.players].sort(
    (a, b) => (a.rank ?? Infinity) - (b.rank ?? Infinity) || a.seat - b.seat,
  );
  const confetti = h(
    "div.confetti",
    {},
    Array.from({ length: CONFETTI }, (_, n) => h(`i.colour-${n % 6}`)),
  );
  const hasScores = client.written.length > 0;
  const note = (!finished || game.forfeited) && describeEvent(client, client.latest(game.status));
  show(
    "results",
    { title },
    h("div.hero", {}, finished && confetti, emoji(finished ? "🏆" : "🏳️"), headline(title)),
    h(
      "div.stack",
      {},
      rematchOffer(client),
      h(
        "section.card.stack",
        {},
        h(
          "ol.stack.ranking",
          {},
          ranked.map((player) => rankLine(client, player, finished, hasScores)),
        ),
        note && h("p", {}, note),
        gameNotices(client),
        rematchControls(client),
        canUndo(client) &&
          button(
            ".button",
            client.action("undo", () => undo(client)),
            t("undo_last"),
          ),
        h(
          "div.pair",
          {},
          hasScores &&
            hasPdfs() &&
            h("a.button", { href: api.sheetUrl(game), target: "_blank" }, t("sheet_pdf")),
          h("a.button", { href: link() }, t("new_game")),
        ),
        h(
          "div.links",
          {},
          button(".link", { onclick: () => openHistory(client) }, t("history")),
          game.players.some((player) => mayRename(client, player)) &&
            button(".link", { onclick: () => openPlayers(client) }, t("rename_title")),
        ),
      ),
      finished && lastOfRobots(client),
      finished && hasCoach() && !client.hasRealDice && hasFullSheet(game) && review(client),
    ),
    hasScores && h("div.card", {}, sheet(client)),
  );
}

const hasFullSheet = ({ players }) => players.some(({ sheet }) => !Object.values(sheet).includes(null));

function rankLine(client, player, finished, hasScores) {
  const rank = finished && player.rank;
  const rankBadge = h(
    "span.place",
    rank ? { role: "img", "aria-label": `${rank}.` } : {},
    rank && emojiOr(MEDALS[rank], `${rank}.`),
  );
  const remark = player.resigned ? resignedMark(client, player.seat) : levelOf(player);
  return h(
    "li.row",
    {},
    finished && rankBadge,
    avatar(player),
    h("span.names.grow", {}, h("bdi", {}, player.name), remark && h("small", {}, remark)),
    hasScores && h("b", {}, pointsText(player.total)),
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
  const later =
    first?.odds === null && hasOdds(client.rules) ? client.lazily("odds", () => waitForOdds(client)) : first;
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
