// The whole sheet, as on paper: a row for each box, a column for each player.

import { button, h } from "../dom.js";
import { t } from "../texts.js";
import { bonusText } from "./boxes.js";
import { correcting, mayRevise } from "./correction.js";
import { nameTag } from "./names.js";
import { avatar, boxPicture, colourOf } from "./pictures.js";
import { resignedMark } from "./words.js";

export function sheet(client) {
  const { players, turn } = client.game;
  const last = client.written.at(-1);
  const column = (player) => (player.seat === turn?.seat ? `current ${colourOf(player.seat)}` : null);
  const head = (player) =>
    h(
      "th",
      { scope: "col", class: column(player) },
      avatar(player),
      nameTag(client, player, Math.max(10, Math.floor(24 / players.length))),
      player.resigned && h("small", {}, resignedMark(client, player.seat)),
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
    const isCorrectable = points !== null && mayRevise(client, player.seat);
    if (!isCorrectable) return shown;
    const label = t("correct_box", { name: player.name, box: box.label, points: player.sheet[box.id] });
    return button(".cell", { ...correcting(client, player, box), "aria-label": label }, shown);
  };

  // With many players it is wider than a phone. It then scrolls on its own, also with the keyboard.
  return h(
    "div.sheet",
    { role: "group", "aria-label": t("whole_sheet"), tabindex: 0 },
    players.some(({ seat }) => mayRevise(client, seat)) && h("p.quiet.sheet-note", {}, t("tap_to_correct")),
    h(
      "table",
      {},
      h("thead", {}, h("tr", {}, h("th", { scope: "col" }, t("box")), players.map(head))),
      h(
        "tbody",
        {},
        client.rules.categories.map((box) =>
          row([boxPicture(box.id), box.label], (player) => written(player, box)),
        ),
        client.rules.bonuses.map((bonus) => row(bonus.label, (player) => bonusText(player, bonus))),
      ),
      h(
        "tfoot",
        {},
        row(t("total"), (player) => player.total),
      ),
    ),
  );
}
