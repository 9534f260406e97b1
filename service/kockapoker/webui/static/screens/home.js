// The start page: four ways to play, and the games that this device knows.

import * as api from "../api.js";
import { button, h, ignoreDoubleTap } from "../dom.js";
import { emoji } from "../emoji.js";
import { link } from "../links.js";
import { hideGame, knownGames } from "../storage.js";
import { headline, show } from "../page.js";
import { confirm } from "../parts/dialog.js";
import { languageButton } from "../parts/menu.js";
import { die } from "../parts/pictures.js";
import { openRules } from "../parts/rules.js";
import { language, t } from "../texts.js";
import { MODES } from "./setup.js";

const MAX_ENDED_LISTED = 6;

const isOn = ({ status }) => status === "waiting" || status === "playing";

export function openHome() {
  const known = knownGames();
  const games = [...known.filter(isOn), ...known.filter((game) => !isOn(game)).slice(0, MAX_ENDED_LISTED)];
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
      button(".link", { onclick: async () => openRules({ ruleset: (await api.rulesets()).rulesets[0].id }) }, t("how_to_play")),
      h("a.link", { href: api.blankSheetUrl(), target: "_blank" }, t("blank_pdf")),
      h("a.link", { href: "docs", target: "_blank" }, t("for_programmers")),
    ),
  );
}

function modeCard({ id, sign, words }, index) {
  const [name, about] = words();
  const attributes = { href: link({ play: id }), class: `colour-${index}` };
  return h("li", {}, h("a.mode", attributes, emoji(sign), h("b", {}, name), h("small", {}, about)));
}

function gameLine({ id, names, totals, status, updated, rules, real, round, rounds, watching }) {
  const labels = { waiting: t("status_waiting"), playing: watching ? t("status_watch") : t("status_playing") };
  const next = labels[status] ?? t("status_over");
  const when = new Date(updated).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" });
  const about = [
    rules,
    real && t("mode_real"),
    round && t("round", { round, rounds }),
    totals?.join(" : "),
    when,
  ];
  const words = h(
    "span.grow",
    {},
    h("b.names", {}, names.join(", ")),
    h("small", {}, about.filter(Boolean).join(" · ")),
  );
  const hide = async () => {
    if (isOn({ status }) && !(await confirm(t("hide_title"), t("hide_about"), t("hide_yes")))) return;
    hideGame(id);
    ignoreDoubleTap();
    openHome();
  };
  return h(
    "li.row",
    { "data-key": id },
    h("a.row.grow", { href: link({ game: id }) }, words, h("span.badge", { class: status }, next)),
    button(".tool", { "aria-label": t("hide_game", { names: names.join(", ") }), onclick: hide }, "✕"),
  );
}
