// The present player's column, as tiles that show what each box would pay.

import { button, h, unseen } from "../dom.js";
import { emoji } from "../emoji.js";
import { t } from "../texts.js";
import { hintOf, offerOf, write } from "../turn.js";
import { correcting, mayRevise } from "./correction.js";
import { boxPicture, FACE_BOXES } from "./pictures.js";
import { isPractising } from "./practice.js";

export function boxes(table) {
  const player = table.player(table.game.turn.seat);
  const tiles = [
    ...table.rules.categories.map((box) => boxTile(table, player, box)),
    ...table.rules.bonuses.map((bonus) =>
      h("div.tile.extra", {}, face(emoji("⭐"), bonus, bonusText(player, bonus))),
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

/** What it has paid; or, until then, the way to it. */
export function bonusText({ bonuses, sheet }, { id, target }) {
  if (bonuses[id] || !target) return bonuses[id];
  return h("span.way", {}, `${FACE_BOXES.reduce((sum, box) => sum + sheet[box], 0)}/${target}`);
}

function boxTile(table, player, box) {
  const offered = offerOf(table);
  const [written, points, bonus] = [
    player.sheet[box.id],
    offered.options[box.id],
    offered.option_bonuses[box.id],
  ];
  const tile = (value) => face(boxPicture(box.id), box, value);
  const named = { "data-box": box.id };
  if (written !== null && mayRevise(table, player.seat)) {
    const mend = correcting(table, player, box);
    return button(".tile.filled", { ...named, ...mend }, tile(written), unseen(t("correct_yes")));
  }
  if (written !== null) return h("div.tile.filled", named, tile(written));
  if (points === undefined) return h("div.tile", named, tile(unseen(t("empty_box"))));
  const hidden = isPractising();
  const star = bonus && h("span.earns", {}, unseen(` ${t("with_bonus")} `), emoji("⭐", "★"), `+${bonus}`);
  const offer = tile([hidden ? "?" : points && `+${points}`, star]);
  if (!table.isMyTurn) return h("div.tile.offered", named, offer);
  const looks = [(hidden || points > 0) && ".paying", hintOf(table)?.category === box.id && ".hinted"];
  return button(
    `.tile.offered${looks.filter(Boolean).join("")}`,
    { ...named, title: box.description, ...table.action(box.id, () => write(table, box.id)) },
    offer,
    hidden && unseen(t("practise_box")),
  );
}

function face(picture, { label, description }, value) {
  const words = h("span.tile-words", {}, label, description && h("small", {}, description));
  return [picture, words, h("span.tile-points", {}, value)];
}
