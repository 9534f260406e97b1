// The whole sheet, as on paper: a row for each box, a column for each player.

import { button, h } from "../dom.js";
import { t } from "../texts.js";
import { bonusText } from "./boxes.js";
import { correcting, mayRevise } from "./correction.js";
import { avatar, boxPicture, colourOf } from "./pictures.js";
import { resignedMark } from "./words.js";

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
      player.resigned && h("small", {}, resignedMark(table, player.seat)),
    );
  const row = (label, value) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("span.row-label", {}, label)),
      players.map((player) => h("td", { class: column(player) }, value(player))),
    );
  const written = (player, box) => {
    const points = player.sheet[box.id];
    const isLast = turn && last?.seat === player.seat && last.category === box.id;
    const shown = isLast ? h("mark", {}, points) : points;
    const mendable = points !== null && mayRevise(table, player.seat);
    if (!mendable) return shown;
    const label = t("correct_box", { name: player.name, box: box.label, points: player.sheet[box.id] });
    return button(".cell", { ...correcting(table, player, box), "aria-label": label }, shown);
  };

  // Many players make it wider than a phone. It then scrolls by itself, by keyboard too.
  return h(
    "div.sheet",
    { role: "group", "aria-label": t("whole_sheet"), tabindex: 0, class: players.length > 2 && "crowded" },
    players.some(({ seat }) => mayRevise(table, seat)) && h("p.quiet.sheet-note", {}, t("tap_to_correct")),
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, h("th", { scope: "col" }, t("box")), players.map(head))),
      h(
        "tbody",
        {},
        table.rules.categories.map((box) =>
          row([boxPicture(box.id), box.label], (player) => written(player, box)),
        ),
        table.rules.bonuses.map((bonus) => row(bonus.label, (player) => bonusText(player, bonus))),
      ),
      h(
        "tfoot",
        {},
        row(t("total"), (player) => player.total),
      ),
    ),
  );
}
