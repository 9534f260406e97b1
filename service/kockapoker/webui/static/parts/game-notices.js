// The notices that stay on a game's screens: a test game's dice, and a seat that this device has lost.

import { h } from "../dom.js";
import { t } from "../texts.js";

export function gameNotices({ game, membership }) {
  const refusal = { token_expired: t("session_expired"), token_invalid: t("seat_lost") }[membership.refused];
  if (!game.test && !refusal) return null;
  return h(
    "div.stack.game-notices",
    {},
    refusal && h("p.warning.refusal", { role: "alert" }, refusal),
    game.test && h("p.warning.test-notice", {}, t("test_game")),
  );
}
