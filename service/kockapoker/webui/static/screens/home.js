// The start page: four ways to play, and the games that this device knows.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { emoji } from "../emoji.js";
import { link } from "../links.js";
import { knownGames } from "../memory.js";
import { headline, show } from "../page.js";
import { languageButton, openRules } from "../parts/menu.js";
import { die } from "../parts/pictures.js";
import { language, t } from "../texts.js";
import { MODES } from "./setup.js";

const MOST_GAMES_LISTED = 6;

export function openHome() {
  const games = knownGames().slice(0, MOST_GAMES_LISTED);
  const rules = async () => openRules((await api.rulesets()).rulesets[0]);
  show(
    "home",
    { tools: languageButton(".tool.wide") },
    h(
      "div.hero",
      {},
      h("div.hero-dice", {}, [1, 3, 6, 5, 2].map(die)),
      headline("Kockapóker"),
      h("p", {}, t("tagline")),
    ),
    h("ul.modes", {}, MODES.map(modeCard)),
    games.length > 0 &&
      h("section.card", {}, h("h2", {}, t("your_games")), h("ul.games", {}, games.map(gameLine))),
    h(
      "div.links",
      {},
      button(".link", { onclick: rules }, t("how_to_play")),
      h("a.link", { href: api.blankSheetUrl(), target: "_blank" }, t("blank_pdf")),
      h("a.link", { href: "docs" }, t("for_programmers")),
    ),
  );
}

function modeCard({ id, sign, words }, place) {
  const [name, about] = words();
  const attributes = { href: link({ play: id }), class: `colour-${place}` };
  return h("li", {}, h("a.mode", attributes, emoji(sign), h("b", {}, name), h("small", {}, about)));
}

function gameLine({ id, names, status, updated }) {
  const next = { waiting: t("status_waiting"), playing: t("status_playing") }[status] ?? t("status_over");
  const when = new Date(updated).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  const words = h("span.cut", {}, h("b", {}, names.join(", ")), h("small", {}, when));
  return h(
    "li",
    {},
    h("a.row", { href: link({ game: id }) }, words, h("span.badge", { class: status }, next)),
  );
}
