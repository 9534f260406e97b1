// A chart of each player's chance of winning, turn by turn.

import { h } from "../dom.js";
import { t } from "../texts.js";
import { avatar, colourOf } from "./pictures.js";

const [WIDTH, HEIGHT] = [100, 40];

/** Draws a separate graph for each player, so that nobody has to tell them apart by colour. */
export function oddsChart(client, { odds }) {
  const line = (player) => {
    const chances = odds.map(({ win }) => win[player.seat] ?? 0);
    const points = chances.map((win, n) => [(n / (chances.length - 1)) * WIDTH, (1 - win) * HEIGHT]);
    const wasBehind = odds.some(({ win }) => win[player.seat] < Math.max(...Object.values(win)));
    let about = t("odds_highest", { chance: percent(Math.max(...chances)) });
    if (chances.at(-1))
      about = wasBehind
        ? t("odds_lowest", { chance: percent(Math.min(...chances)) })
        : t("odds_never_behind");
    return h(
      "li",
      { class: colourOf(player.seat) },
      h("h3.row", {}, avatar(player), h("bdi.names", {}, player.name)),
      h(
        "div.row",
        { "aria-hidden": true },
        h("small", {}, "50%"),
        h(
          "svg.grow",
          { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none" },
          h("polyline", { points: [[0, HEIGHT], ...points, [WIDTH, HEIGHT]].join(" ") }),
          h("line", { x1: 0, x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2 }),
        ),
      ),
      h("p.quiet", {}, about),
    );
  };
  return h(
    "section.card.stack",
    {},
    h("h2", {}, t("odds")),
    h("p.quiet", {}, `${t("odds_about")} ${t("odds_assume")}`),
    h("ul.odds", {}, client.game.players.map(line)),
  );
}

/** Returns a percentage from 1 to 99, since the result was never certain. */
const percent = (chance) => Math.min(Math.max(Math.round(chance * 100), 1), 99);
