// The keypad for entering real dice. `set` takes a die's index, and its face or null.

import { button, h } from "../dom.js";
import { t } from "../texts.js";
import { die } from "./pictures.js";

const FACES = [1, 2, 3, 4, 5, 6];

export function dieLabel(face, index) {
  return face ? t("die", { place: index + 1, face }) : t("die_empty", { place: index + 1 });
}

export function typedDice(dice, set, off = false) {
  const dieButton = (face, index) => {
    const label = face && !off ? t("die_change", { place: index + 1, face }) : dieLabel(face, index);
    const onclick = () => set(index, null);
    return button(".die-button", { "aria-label": label, off: off || !face, onclick }, die(face));
  };
  return h("div.dice", {}, dice.map(dieButton));
}

export function keypad(dice, set, off = false) {
  const key = (face) => {
    const attributes = {
      "aria-label": t("add_face", { face }),
      "data-next": face === 1,
      off: off || !dice.includes(null),
      onclick: () => set(dice.indexOf(null), face),
    };
    return button(".die-button", attributes, die(face));
  };
  return h("div.keypad", { role: "group", "aria-label": t("keypad") }, FACES.map(key));
}
