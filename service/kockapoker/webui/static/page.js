// The layout that every screen shares, and its error messages.

import { button, h, patch, ignoreDoubleTap } from "./dom.js";
import { emoji } from "./emoji.js";
import { Problem } from "./http.js";
import { link } from "./links.js";
import { t } from "./texts.js";

/** Draws a screen, or redraws it in place. `heading` and `tools` go into the top bar. */
export function show(name, { title, heading, tools }, ...content) {
  const app = document.getElementById("app");
  const before = app.firstElementChild?.dataset.key;
  const home = h("a.tool", { href: link(), "aria-label": t("home") }, emoji("🏠", "←"));
  const bar = h("header.bar", {}, name !== "home" && home, h("div.bar-middle", {}, heading), tools);
  patch(app, [h("div.screen", { "data-key": name, class: `screen-${name}` }, bar, h("main", {}, content))]);
  document.title = title ? `${title} · Kockapóker` : "Kockapóker";
  if (before && before !== name) {
    ignoreDoubleTap();
    scrollTo(0, 0);
    app.querySelector("h1").focus({ preventScroll: true });
  }
}

/** Creates a heading that gets the focus when its screen appears, so a screen reader starts there. */
export const headline = (...content) => h("h1", { tabindex: -1 }, content);

export function showError(message, retry) {
  const home = h("a.button", { href: link() }, t("to_start"));
  const again = retry && button(".button.primary", { onclick: retry }, t("try_again"));
  show(
    "fault",
    { title: t("oops") },
    h("div.card.stack", {}, headline(t("oops")), h("p", {}, message), again, home),
  );
}

/** Returns the message to show for an API error. Any other error is rethrown. */
export function explain(error) {
  if (!(error instanceof Problem)) throw error;
  if (error.code === "stale_version") return t("moved_on");
  if (error.code === "token_expired") return t("session_expired");
  return error.message || t("server_fault");
}
