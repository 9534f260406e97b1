// The current player's sheet, as tiles that show what each box would score.

import { button, h, screenReaderText } from "../dom.js";
import { emoji } from "../emoji.js";
import { t } from "../texts.js";
import { hintOf, mayWritePoints, scoringOptionsOf, write } from "../turn.js";
import { correcting, mayRevise } from "./correction.js";
import { boxPicture, FACE_BOXES } from "./pictures.js";
import { askPoints } from "./points.js";
import { isPractising } from "./practice.js";

export function boxes(client) {
  const player = client.player(client.game.turn.seat);
  const tiles = [
    ...client.rules.categories.map((box) => boxTile(client, player, box)),
    ...client.rules.bonuses.map((bonus) =>
      h("div.tile.extra", {}, face(emoji("⭐"), bonus, bonusText(player, bonus))),
    ),
  ];
  // The total fills the gap that an odd number of tiles leaves in two columns.
  if (tiles.length % 2)
    tiles.push(h("div.tile.extra", {}, face(emoji("🏆"), { label: t("total") }, player.total)));
  return h(
    "ul.boxes.card",
    { "aria-label": t("boxes_of", player), "data-rows": tiles.length / 2 },
    tiles.map((tile) => h("li", {}, tile)),
  );
}

/** Returns the bonus's points or, until it is earned, the progress towards it. */
export function bonusText({ bonuses, sheet }, { id, target }) {
  if (bonuses[id] || !target) return bonuses[id];
  return h("span.way", {}, `${FACE_BOXES.reduce((sum, box) => sum + (sheet[box] ?? 0), 0)}/${target}`);
}

function boxTile(client, player, box) {
  const offered = scoringOptionsOf(client);
  const [written, points, bonus] = [
    player.sheet[box.id],
    offered.options[box.id],
    offered.option_bonuses[box.id],
  ];
  const tile = (value) => face(boxPicture(box.id), box, value);
  const named = { "data-box": box.id, "data-key": player.seat };
  if (written !== null && mayRevise(client, player.seat)) {
    const correction = correcting(client, player, box);
    return button(
      ".tile.filled",
      { ...named, ...correction },
      tile(written),
      screenReaderText(t("correct_yes")),
    );
  }
  if (written !== null) return h("div.tile.filled", named, tile(written));
  if (points === undefined) return emptyTile(client, player, box);
  const hidden = isPractising();
  const star =
    bonus &&
    h(
      "span.earns",
      {},
      screenReaderText(` ${t("with_bonus")} `),
      h("span", { "aria-hidden": true }, "★"),
      `+${bonus}`,
    );
  const offer = tile([hidden ? "?" : points && `+${points}`, star]);
  if (!client.isMyTurn) return h("div.tile.offered", named, offer);
  const looks = [
    (hidden || points > 0) && ".paying",
    client.rules.definition.in_order && ".next",
    hintOf(client)?.category === box.id && ".hinted",
  ];
  return button(
    `.tile.offered${looks.filter(Boolean).join("")}`,
    { ...named, title: box.description, ...client.action(box.id, () => write(client, box.id)) },
    offer,
    hidden && screenReaderText(t("practise_box")),
  );
}

function emptyTile(client, player, box) {
  const isOpen = client.openBoxes(player).includes(box);
  const isNext = isOpen && client.rules.definition.in_order;
  const mark = isNext
    ? [h("span", { "aria-hidden": true }, "◀\ufe0e"), screenReaderText(t("next_box"))]
    : screenReaderText(t("empty_box"));
  const content = face(boxPicture(box.id), box, mark);
  const named = { "data-box": box.id, "data-key": player.seat, class: isNext && "next" };
  if (!isOpen || !mayWritePoints(client)) return h("div.tile", named, content);
  return button(".tile.open", { ...named, ...client.action("", () => askPoints(client, box)) }, content);
}

function face(picture, { label, description }, value) {
  const words = h("span.tile-words", {}, label, description && h("small", {}, description));
  return [picture, words, h("span.tile-points", {}, value)];
}
