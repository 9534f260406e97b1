// Emoji are the table's pictures. A computer without a font for them would draw empty frames.

import { h } from "./dom.js";

function drawsInColour() {
  const pen = h("canvas", { width: 16, height: 16 }).getContext("2d", { willReadFrequently: true });
  pen?.fillText("🏆", 0, 12);
  const pixels = pen?.getImageData(0, 0, 16, 16).data ?? [];
  return pixels.some((value, place) => place % 4 === 0 && value > 0); // any red; a frame is black
}

const HAS_EMOJI = drawsInColour();

/** `plain` stands in where emoji cannot be drawn. */
export const emojiOr = (sign, plain) => (HAS_EMOJI && sign) || plain;
export const emoji = (sign, plain = "") => h("span.emoji", { "aria-hidden": true }, emojiOr(sign, plain));
