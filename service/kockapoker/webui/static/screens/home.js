// The start page: four ways to play, a field for an invite code, and the games that this device knows.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { emoji } from "../emoji.js";
import { hasPdfs } from "../features.js";
import { Problem } from "../http.js";
import { link } from "../links.js";
import { explain, headline, show } from "../page.js";
import { errorLine, form, invalidAttributes, nameInput } from "../parts/fields.js";
import { gameLists } from "../parts/game-list.js";
import { languageButton } from "../parts/menu.js";
import { die } from "../parts/pictures.js";
import { chooseBlankSheet, chooseRules } from "../parts/rules.js";
import { refreshGames } from "../past-games.js";
import { t } from "../texts.js";
import { MODES } from "./setup.js";

export async function openHome() {
  const lists = gameLists(draw);
  let codeError = "";

  async function submit({ code }) {
    const invite = code.replace(/[^\p{L}\p{N}]/gu, ""); // A phone may turn the hyphen into a dash.
    try {
      if (invite) return location.assign(link({ game: (await api.findInvite(invite)).game_id, invite }));
      codeError = t("code_unknown");
    } catch (error) {
      codeError = error.code === "not_found" ? t("code_unknown") : explain(error);
    }
    draw();
    document.querySelector("[aria-invalid]").focus();
  }

  function draw() {
    const code = {
      id: "code",
      name: "code",
      required: true,
      autocapitalize: "characters",
      ...invalidAttributes(codeError),
    };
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
      lists.unfinished(),
      form(
        ".card.stack.code-form",
        { submit },
        h("label", { for: "code" }, t("code_question")),
        errorLine(codeError),
        h("div.row", {}, nameInput(code), h("button.button", {}, t("code_go"))),
      ),
      h(
        "div.links",
        {},
        button(".link", { onclick: chooseRules }, t("how_to_play")),
        hasPdfs() && button(".link", { onclick: chooseBlankSheet }, t("blank_pdf")),
        h("a.link", { href: "docs", target: "_blank" }, t("for_programmers")),
      ),
      lists.ended(),
    );
  }

  draw();
  // If the server fails, the stored summaries are good enough.
  await refreshGames(draw).catch((error) => error instanceof Problem || Promise.reject(error));
}

function modeCard({ id, sign, words }, index) {
  const [name, about] = words();
  const attributes = { href: link({ play: id }), class: `colour-${index}` };
  return h("li", {}, h("a.mode", attributes, emoji(sign), h("b", {}, name), h("small", {}, about)));
}
