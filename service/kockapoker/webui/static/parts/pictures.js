// Dice, players' animals, and a little picture for each box, for those who cannot read yet.

import { h } from "../dom.js";
import { emojiOr } from "../emoji.js";

// Each pip is a cell of a three-by-three grid, numbered row by row from 0.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const ANIMALS = [..."🦊🐼🐸🦁🐰🐙🐯🐨🦄🐧🐶🐱🐵🐷🦉🐢🐝🐳🐮🐞"];
const SHAPES = [..."★▲■◆●♥"];
const COLOURS = 6;

export const FACE_BOXES = ["ones", "twos", "threes", "fours", "fives", "sixes"];
const BLOCKS = {
  one_pair: ["aa"],
  two_pairs: ["aa", "bb"],
  three_of_a_kind: ["aaa"],
  four_of_a_kind: ["aa", "aa"],
  five_of_a_kind: ["aa", "aaa"],
  full_house: ["bb", "aaa"],
  chance: ["ab", "cda"],
};
const STAIRS = { small_straight: 4, large_straight: 5 };

const picture = (classes, shapes) =>
  h(`svg${classes}`, { viewBox: "0 0 100 100", "aria-hidden": true }, shapes);

/** Draws a die, which is blank if `face` is null. */
export function die(face) {
  const pip = (index) =>
    h("circle", { cx: 26 + (index % 3) * 24, cy: 26 + Math.floor(index / 3) * 24, r: 9.5 });
  return picture(face ? ".die" : ".die.blank", PIPS[face ?? 0].map(pip));
}

/** Draws a row of dice. Those that are not among `counted` are faded. */
export function diceRow(dice, counted = dice) {
  const left = [...counted];
  const pictures = dice.map((face) => {
    const picture = die(face);
    if (left.includes(face)) left.splice(left.indexOf(face), 1);
    else picture.classList.add("faded");
    return picture;
  });
  return h("span.dice-row", { role: "img", "aria-label": dice.join(", ") }, pictures);
}

export const colourOf = (seat) => `colour-${(seat - 1) % COLOURS}`;

export function avatar({ seat, bot }) {
  const sign = emojiOr(bot ? "🤖" : ANIMALS[(seat - 1) % ANIMALS.length], SHAPES[(seat - 1) % COLOURS]);
  return h("span.avatar.emoji", { class: colourOf(seat), "aria-hidden": true }, sign);
}

export function boxPicture(id) {
  if (FACE_BOXES.includes(id)) return die(FACE_BOXES.indexOf(id) + 1);
  return picture(".blocks", STAIRS[id] ? stairs(STAIRS[id]) : blocks(BLOCKS[id] ?? []));
}

function blocks(rows) {
  return rows.map((row, down) =>
    [...row].map((colour, across) => {
      const [x, y] = [52 + (across - row.length / 2) * 33, 52 + (down - rows.length / 2) * 33];
      return h(`rect.block-${colour}`, { x, y, width: 29, height: 29, rx: 8 });
    }),
  );
}

function stairs(steps) {
  return Array.from({ length: steps }, (_, step) => {
    const [x, height] = [52 + (step - steps / 2) * 20, 22 + step * 16];
    return h("rect.block-c", { x, y: 92 - height, width: 16, height, rx: 5 });
  });
}
