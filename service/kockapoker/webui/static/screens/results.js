// The end of a game: who won, why, and what next.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { emoji, emojiOr } from "../emoji.js";
import { link } from "../links.js";
import { placeIn, savePlace } from "../memory.js";
import { explain, headline, show } from "../page.js";
import { chart } from "../parts/chart.js";
import { avatar } from "../parts/pictures.js";
import { sheet } from "../parts/sheet.js";
import { listText, pointsText, t } from "../texts.js";
import { canUndo, undo } from "../turn.js";

const MEDALS = { 1: "🥇", 2: "🥈", 3: "🥉" };
const CONFETTI = 14;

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
  const mayUndo = finished && !game.rematch_id && canUndo(table);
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
          ranked.map((player) => rankLine(player, finished)),
        ),
        finished && rematchButton(table),
        mayUndo && button(".button", { onclick: () => undo(table) }, t("undo_last")),
        h(
          "div.pair",
          {},
          h("a.button", { href: api.sheetUrl(game), target: "_blank" }, t("sheet_pdf")),
          h("a.button", { href: link() }, t("new_game")),
        ),
      ),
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

function rankLine(player, finished) {
  const rank = finished && player.rank;
  const place = h(
    "span.place",
    rank ? { role: "img", "aria-label": `${rank}.` } : {},
    rank && emojiOr(MEDALS[rank], `${rank}.`),
  );
  const points = player.resigned ? t("resigned_mark") : pointsText(player.total);
  return h(
    "li.row",
    {},
    finished && place,
    avatar(player),
    h("bdi.cut", {}, player.name),
    h("b", {}, points),
  );
}

function review(table) {
  const load = () => api.review(table.game).catch((error) => ({ fault: explain(error) }));
  const answer = table.lazily("review", load);
  const content = answer?.players
    ? chart(table, answer)
    : h("p.quiet", {}, answer?.fault ?? t("coach_thinks"));
  return h("section.card.stack", {}, h("h2", {}, t("review")), content);
}

function rematchButton(table) {
  const { token, host } = table.place;
  const seats = table.mine.map(({ seat }) => seat);
  const takesPart = host || seats.length > 0;
  const begun = table.game.rematch_id;
  if (!takesPart && !begun) return null;
  const enter = async () => {
    const id = begun ?? (await api.rematch(table.game, token)).id;
    // Seats keep their numbers in a rematch, and tokens their rights.
    if (takesPart && !placeIn(id).token) savePlace(id, { token, host, seats });
    location.assign(link({ game: id }));
  };
  const label = !begun ? t("rematch") : takesPart ? t("rematch_join") : t("rematch_watch");
  return button(".button.primary", { onclick: () => table.alone(enter) }, label);
}
