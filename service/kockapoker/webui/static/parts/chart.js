// Each player's luck and mistakes, as bars to the left and right of par.

import { h } from "../dom.js";
import { t } from "../texts.js";
import { avatar } from "./pictures.js";

export function chart(client, review) {
  const players = review.players.filter(({ seat }) => !client.player(seat).resigned); // Par is for a full sheet.
  const reach = Math.max(10, ...players.flatMap(({ luck, mistakes }) => [Math.abs(luck), mistakes]));
  const bar = (kind, label, points) => {
    const width = (Math.abs(points) / reach) * 50;
    const shape = { x: `${points < 0 ? 50 - width : 50}%`, y: 3, width: `${width}%`, height: 16, rx: 4 };
    const axis = h("line", { x1: "50%", x2: "50%", y1: 0, y2: 22 });
    return h(
      `div.bar-row.${kind}`,
      {},
      h("span", {}, label),
      h("svg", { "aria-hidden": true }, h("rect", shape), axis),
      h("b", {}, signed(points)),
    );
  };
  const par = Math.round(review.players[0].par);
  const bars = ({ seat, total, percentile, mistakes: exact }) => {
    const player = client.player(seat);
    // Luck is computed as the remainder, so that the rounded figures add up to the total.
    const mistakes = Math.round(exact);
    const luck = total - par + mistakes;
    const name = h("h3.row", {}, avatar(player), h("bdi.names", {}, player.name));
    const beats = percentile !== null && h("p.quiet", {}, percentileText(Math.floor(percentile)));
    return h("li", {}, name, bar("luck", t("luck"), luck), bar("mistakes", t("mistakes"), -mistakes), beats);
  };
  return [h("p.quiet", {}, t("review_about", { par })), h("ul.chart", {}, players.map(bars))];
}

const percentileText = (games) => (games ? t("percentile", { games }) : t("percentile_none"));
const signed = (points) => (points > 0 ? `+${points}` : String(points).replace("-", "−"));
