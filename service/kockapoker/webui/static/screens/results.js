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
const ODDS_BUILT_MS = 15_000;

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
  const read = () => api.review(client.game);
  let answer = client.lazily("review", read);
  // The first review with these house rules makes the server start building their odds.
  if (answer?.odds === null && hasOdds(client.rules))
    answer = client.lazily("odds", () => pause(ODDS_BUILT_MS).then(read)) ?? answer;
  const content = answer ? chart(client, answer) : h("p.quiet", {}, t("coach_thinks"));
  return [
    h("section.card.stack", {}, h("h2", {}, t("review")), content),
    answer?.odds && client.game.players.length > 1 && oddsChart(client, answer),
  ];
}

function rematchButton(client) {
  const takesPart = client.membership.host || client.mine.length > 0;
  const begun = client.game.rematch_id;
  const mayAsk = takesPart && (client.game.allow_rematch || client.membership.host);
  if (!mayAsk && !begun) return null;
  const label = !begun ? t("rematch") : takesPart ? t("rematch_join") : t("rematch_watch");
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
  // The next seat begins. The clock waits for round 1, by which time everybody has opened the game.
  const body = { first_seat: client.latest("started").seats[1], clock_waits: game.adjustable_clock };
  await client.runExclusive("rematch", async () => {
    const id = game.rematch_id ?? (await api.rematch(game, token, body)).id;
    // Seats keep their numbers in a rematch, and tokens their rights.
    if (takesPart && !membershipOf(id).token) saveMembership(id, { token, host, seats, seatTokens });
    location.assign(link({ game: id }));
  });
}
