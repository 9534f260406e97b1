// The whole sheet, as on paper: a row for each box, a column for each player.

import { h } from "../dom.js";
import { t } from "../texts.js";
import { avatar, boxPicture, colourOf } from "./pictures.js";

export function sheet(table) {
  const { players, turn } = table.game;
  const last = table.written.at(-1);
  const column = (player) => (player.seat === turn?.seat ? `current ${colourOf(player.seat)}` : null);
  const head = (player) =>
    h(
      "th",
      { scope: "col", class: column(player), title: player.name },
      avatar(player),
      h("bdi.cut", {}, player.name),
      player.resigned && h("small", {}, t("resigned_mark")),
    );
  const row = (label, value) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("span.row-label", {}, label)),
      players.map((player) => h("td", { class: column(player) }, value(player))),
    );
  const written = (player, id) =>
    turn && last?.seat === player.seat && last.category === id
      ? h("mark", {}, player.sheet[id])
      : player.sheet[id];

  // Many players make it wider than a phone. It then scrolls by itself, by keyboard too.
  return h(
    "div.sheet",
    { role: "group", "aria-label": t("whole_sheet"), tabindex: 0 },
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, h("th", { scope: "col" }, t("box")), players.map(head))),
      h(
        "tbody",
        {},
        table.rules.categories.map(({ id, label }) =>
          row([boxPicture(id), label], (player) => written(player, id)),
        ),
        table.rules.bonuses.map(({ id, label }) => row(label, (player) => player.bonuses[id])),
      ),
      h(
        "tfoot",
        {},
        row(t("total"), (player) => player.total),
      ),
    ),
  );
}
