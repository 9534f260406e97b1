// The start page's lists of games, and who has won most.

import { button, h, ignoreDoubleTap } from "../dom.js";
import { emoji } from "../emoji.js";
import { link } from "../links.js";
import { hideGame, isOn, knownGames, winCounts } from "../past-games.js";
import { language, t } from "../texts.js";
import { confirm } from "./dialog.js";
import { verdict } from "./words.js";

/** Returns functions that draw the unfinished and the ended games. A removed game leaves a row to undo that. */
export function gameLists(redraw) {
  const removed = new Map();

  function changed() {
    ignoreDoubleTap();
    redraw();
  }

  async function remove(game) {
    if (isOn(game) && !(await confirm(t("hide_title"), t("hide_about"), t("hide_yes")))) return;
    removed.set(game.id, { ...game, restore: hideGame(game.id) });
    changed();
  }

  function restore(game) {
    game.restore();
    removed.delete(game.id);
    changed();
  }

  function row(game) {
    const names = game.names.join(", ");
    const [content, control] = game.restore
      ? [
          h("p.grow.cut.quiet", {}, t("hidden", { names })),
          button(".link", { onclick: () => restore(game) }, t("undo")),
        ]
      : [
          gameLink(game),
          button(".tool", { "aria-label": t("hide_game", { names }), onclick: () => remove(game) }, "✕"),
        ];
    return h("li.row", { "data-key": game.id }, content, control);
  }

  function section(title, isListed, above) {
    const games = [...knownGames(), ...removed.values()]
      .filter(isListed)
      .sort((a, b) => b.date.localeCompare(a.date));
    return (
      games.length > 0 && h("section.card", {}, h("h2", {}, title), above, h("ul.games", {}, games.map(row)))
    );
  }

  return {
    unfinished: () => section(t("your_games"), isOn),
    ended: () => section(t("past_games"), (game) => !isOn(game), mostWins()),
  };
}

function mostWins() {
  const counts = winCounts();
  const line = ({ name, wins }) =>
    h("li", { class: wins === counts[0].wins && "most" }, h("bdi.names", {}, name), " ", h("b", {}, wins));
  return counts.length > 0 && h("div.wins", {}, h("h3", {}, t("most_wins")), h("ol", {}, counts.map(line)));
}

function gameLink(game) {
  const { id, names, totals, resigned, status, date, rules, real, round, rounds, watching } = game;
  const when = new Date(date).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  const about = [rules, real && t("mode_real"), round && t("round", { round, rounds }), when];
  const score = (name, index) => [
    index > 0 && " · ",
    h("bdi", {}, name),
    totals && `:\u00a0${totals[index]}`,
    resigned?.[index] && ` (${t("resigned_mark")})`,
  ];
  const words = h(
    "span.grow.names",
    {},
    h(
      "b",
      {},
      status === "playing" ? names.map(score) : status === "waiting" ? names.join(", ") : outcome(game),
    ),
    !isOn(game) && h("span.scores", {}, game.lapsed ? names.join(", ") : names.map(score)),
    h("small", {}, about.filter(Boolean).join(" · ")),
  );
  const next =
    status === "waiting" ? t("status_waiting") : watching ? t("status_watch") : t("status_playing");
  return h(
    "a.row.grow",
    { href: link({ game: id }) },
    words,
    isOn(game) && h("span.badge", { class: status }, next),
  );
}

function outcome({ status, lapsed, names, winners }) {
  if (status === "abandoned") return lapsed ? t("lapsed") : t("abandoned");
  return winners ? [emoji("🏆"), " ", verdict(names, winners)] : t("status_over");
}
