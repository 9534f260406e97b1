// The end of a game: who won, why, and what next.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { emoji, emojiOr } from "../emoji.js";
import { pause } from "../http.js";
import { link } from "../links.js";
import { placeIn, savePlace } from "../memory.js";
import { headline, show } from "../page.js";
import { chart } from "../parts/chart.js";
import { confirm } from "../parts/dialog.js";
import { latestTurns, openHistory } from "../parts/news.js";
import { oddsChart } from "../parts/odds.js";
import { avatar } from "../parts/pictures.js";
import { sheet } from "../parts/sheet.js";
import { leftOut, levelOf, resignedMark, wordsFor } from "../parts/words.js";
import { listText, pointsText, t } from "../texts.js";
import { canUndo, undo } from "../turn.js";

const MEDALS = { 1: "🥇", 2: "🥈", 3: "🥉" };
const CONFETTI = 14;
const ODDS_BUILT_MS = 15_000;

export function drawResults(table) {
  const { game } = table;
  const finished = game.status === "finished";
  const title = finished ? verdict(table) : t("abandoned");
  const ranked = [...game.players].sort(
    (a, b) => (a.rank ?? Infinity) - (b.rank ?? Infinity) || a.seat - b.seat,
  );
  const confetti = h(
    "div.confetti",
    {},
    Array.from({ length: CONFETTI }, (_, n) => h(`i.colour-${n % 6}`)),
  );
  const note = finished ? leftOut(table) : wordsFor(table, table.latest("abandoned"));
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
          ranked.map((player) => rankLine(table, player, finished)),
        ),
        note && h("p", {}, note),
        finished && rematchButton(table),
        canUndo(table) &&
          button(
            ".button",
            table.action("undo", () => undo(table)),
            t("undo_last"),
          ),
        h(
          "div.pair",
          {},
          h("a.button", { href: api.sheetUrl(game), target: "_blank" }, t("sheet_pdf")),
          h("a.button", { href: link() }, t("new_game")),
        ),
        button(".link", { onclick: () => openHistory(table) }, t("history")),
      ),
      finished && lastOfRobots(table),
      finished && !table.hasRealDice && review(table),
    ),
    h("div.card", {}, sheet(table)),
  );
}

function verdict(table) {
  const { winners, players } = table.game;
  const names = winners.map((seat) => table.player(seat).name);
  if (players.length === 1) return t("solo_result", players[0]);
  return names.length === 1 ? t("wins", { name: names[0] }) : t("tie", { names: listText(names) });
}

function rankLine(table, player, finished) {
  const rank = finished && player.rank;
  const place = h(
    "span.place",
    rank ? { role: "img", "aria-label": `${rank}.` } : {},
    rank && emojiOr(MEDALS[rank], `${rank}.`),
  );
  const points = player.resigned ? resignedMark(table, player.seat) : pointsText(player.total);
  return h(
    "li.row",
    {},
    finished && place,
    avatar(player),
    h("span.names.grow", {}, h("bdi", {}, player.name), player.bot && h("small", {}, levelOf(player))),
    h("b", {}, points),
  );
}

/** They moved after the last person, and so were never on the screen. */
function lastOfRobots(table) {
  const turns = table.written.slice(table.written.findLastIndex(({ seat }) => !table.player(seat).bot) + 1);
  const last = turns.slice(-table.game.players.length);
  return (
    last.length > 0 && h("section.card.stack", {}, h("h2", {}, t("robots_last")), latestTurns(table, last))
  );
}

function review(table) {
  const read = () => api.review(table.game);
  let answer = table.lazily("review", read);
  // The first review with these house rules has set the server working out their odds.
  if (answer?.odds === null && table.game.ruleset === "kockapoker")
    answer = table.lazily("odds", () => pause(ODDS_BUILT_MS).then(read)) ?? answer;
  const content = answer ? chart(table, answer) : h("p.quiet", {}, t("coach_thinks"));
  return [
    h("section.card.stack", {}, h("h2", {}, t("review")), content),
    answer?.odds && table.game.players.length > 1 && oddsChart(table, answer),
  ];
}

function rematchButton(table) {
  const takesPart = table.place.host || table.mine.length > 0;
  const begun = table.game.rematch_id;
  if (!takesPart && !begun) return null;
  const label = !begun ? t("rematch") : takesPart ? t("rematch_join") : t("rematch_watch");
  return button(
    ".button.primary",
    table.action("rematch", () => enterRematch(table, takesPart)),
    label,
  );
}

async function enterRematch(table, takesPart) {
  const { game } = table;
  const warnings = [table.hasRealDice && t("rematch_ends_undo"), leftOut(table)].filter(Boolean);
  const asks = !game.rematch_id && warnings.length > 0;
  if (asks && !(await confirm(t("rematch_title"), warnings.join(" "), t("rematch_yes")))) return;
  const { token, host, seatTokens } = table.place;
  const seats = table.mine.map(({ seat }) => seat);
  // The next seat begins, and no clock runs until everybody has had a turn, and so has opened the game.
  const body = { first_seat: table.latest("started").seats[1], clock_waits: game.adjustable_clock };
  await table.alone("rematch", async () => {
    const id = game.rematch_id ?? (await api.rematch(game, token, body)).id;
    // Seats keep their numbers in a rematch, and tokens their rights.
    if (takesPart && !placeIn(id).token) savePlace(id, { token, host, seats, seatTokens });
    location.assign(link({ game: id }));
  });
}
