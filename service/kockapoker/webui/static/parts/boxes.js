// The present player's column, as tiles that show what each box would pay.

import { button, h, unseen } from "../dom.js";
import { emoji } from "../emoji.js";
import { t } from "../texts.js";
import { hintOf, optionsOf, write } from "../turn.js";
import { boxPicture } from "./pictures.js";
import { isPractising } from "./practice.js";

export function boxes(table) {
  const player = table.player(table.game.turn.seat);
  const options = optionsOf(table);
  const tiles = [
    ...table.rules.categories.map((box) => boxTile(table, box, player.sheet[box.id], options[box.id])),
    ...table.rules.bonuses.map((bonus) =>
      h("div.tile.extra", {}, face(emoji("⭐"), bonus, player.bonuses[bonus.id])),
    ),
  ];
  // The total fills the gap that an odd number of tiles leaves in two columns.
  if (tiles.length % 2)
    tiles.push(h("div.tile.extra", {}, face(emoji("🏆"), { label: t("total") }, player.total)));
  return h(
    "ul.boxes.card",
    { "aria-label": t("boxes_of", player) },
    tiles.map((tile) => h("li", {}, tile)),
  );
}

function boxTile(table, box, written, points) {
  const tile = (value) => face(boxPicture(box.id), box, value);
  const named = { "data-box": box.id };
  if (written !== null) return h("div.tile.filled", named, tile(written));
  if (points === undefined) return h("div.tile", named, tile(unseen(t("empty_box"))));
  const hidden = isPractising();
  const offer = tile(hidden ? "?" : points && `+${points}`);
  if (!table.isMyTurn) return h("div.tile.offered", named, offer);
  const looks = [(hidden || points > 0) && ".paying", hintOf(table)?.category === box.id && ".hinted"];
  return button(
    `.tile.offered${looks.filter(Boolean).join("")}`,
    { ...named, title: box.description, off: table.busy, onclick: () => write(table, box.id) },
    offer,
    hidden && unseen(t("practise_box")),
  );
}

function face(picture, { label, description }, value) {
  const words = h("span.tile-words", {}, label, description && h("small", {}, description));
  return [picture, words, h("span.tile-points", {}, value)];
}
