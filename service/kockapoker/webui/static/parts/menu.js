// The game's menu and its dialogs.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { emoji } from "../emoji.js";
import { hasPdfs } from "../features.js";
import { fullLink } from "../links.js";
import { otherLanguage, switchLanguage, t } from "../texts.js";
import { soundSwitch } from "./attention.js";
import { setClock } from "./clock.js";
import { closingFirst, openDialog } from "./dialog.js";
import { abandon } from "./leaving.js";
import { openHistory } from "./news.js";
import { openPlayers } from "./players.js";
import { practiceSwitch } from "./practice.js";
import { openRules } from "./rules.js";
import { offerSeat } from "./seat-link.js";
import { openShare } from "./share.js";

export function languageButton(classes) {
  const [code, name] = otherLanguage();
  return button(classes, { lang: code, onclick: () => switchLanguage(code) }, emoji("🌍"), name);
}

export function openMenu(client) {
  const item = (sign, label, attributes) =>
    button(".button.item", attributes, emoji(sign), h("span", {}, label));
  const opening = (sign, label, onclick) => item(sign, label, { onclick: closingFirst(onclick) });
  const sending = (sign, label, onclick) => item(sign, label, client.action("", closingFirst(onclick)));
  const watch = () => openShare(client, t("let_watch"), t("watch_link"), fullLink({ game: client.id }));
  openDialog(t("menu"), () => [
    practiceSwitch(client.redraw),
    soundSwitch(),
    (client.held.length > 0 || client.membership.host) &&
      opening("👥", [t("players"), h("small", {}, t("players_about"))], () => openPlayers(client)),
    client.membership.host &&
      client.game.adjustable_clock &&
      sending("⏱️", t("turn_clock"), () => setClock(client)),
    opening("📖", t("how_to_play"), () => openRules(client.game)),
    opening("📰", t("history"), () => openHistory(client)),
    opening("👀", t("let_watch"), watch),
    client.mine.length > 0 && opening("📲", t("move_seat"), () => offerSeat(client)),
    hasPdfs() &&
      h("a.button.item", { href: api.sheetUrl(client.game), target: "_blank" }, emoji("🖨️"), t("sheet_pdf")),
    languageButton(".button.item"),
    client.membership.host && sending("🛑", t("abandon"), () => abandon(client)),
  ]);
}
