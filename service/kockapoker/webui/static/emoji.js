// The web UI uses emoji as pictures. A computer without an emoji font would draw empty boxes instead.

import { h } from "./dom.js";

function drawsInColour() {
  const context = h("canvas", { width: 16, height: 16 }).getContext("2d", { willReadFrequently: true });
  context?.fillText("🏆", 0, 12);
  const pixels = context?.getImageData(0, 0, 16, 16).data ?? [];
  // The box for a missing glyph is black, so any red means that the emoji was drawn.
  return pixels.some((value, index) => index % 4 === 0 && value > 0);
}

const HAS_EMOJI = drawsInColour();

/** Returns the emoji, or `plain` if emoji cannot be drawn. */
export const emojiOr = (sign, plain) => (HAS_EMOJI && sign) || plain;
export const emoji = (sign, plain = "") => h("span.emoji", { "aria-hidden": true }, emojiOr(sign, plain));
