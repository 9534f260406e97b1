// The game's menu, and the dialogs behind it.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { emoji } from "../emoji.js";
import { fullLink } from "../links.js";
import { otherLanguage, switchLanguage, t } from "../texts.js";
import { soundSwitch } from "./attention.js";
import { setClock } from "./clock.js";
import { confirm, openDialog } from "./dialog.js";
import { openHistory } from "./news.js";
import { practiceSwitch } from "./practice.js";
import { openRules } from "./rules.js";
import { offerSeat } from "./seat-link.js";
import { openShare } from "./share.js";

export function languageButton(classes) {
  const [code, name] = otherLanguage();
  return button(classes, { lang: code, onclick: () => switchLanguage(code) }, emoji("🌍"), name);
}

export function openMenu(table) {
  const item = (sign, label, attributes) =>
    button(".button.item", attributes, emoji(sign), h("span", {}, label));
  const opening = (sign, label, onclick) => item(sign, label, { onclick });
  const sending = (sign, label, onclick) => item(sign, label, table.action("", onclick));
  const watch = () => openShare(table, t("let_watch"), t("watch_link"), fullLink({ game: table.id }));
  openDialog(t("menu"), () => [
    practiceSwitch(table.redraw),
    soundSwitch(),
    table.place.host && table.game.adjustable_clock && sending("⏱️", t("turn_clock"), () => setClock(table)),
    opening("📖", t("how_to_play"), () => openRules(table.game)),
    opening("📰", t("history"), () => openHistory(table)),
    opening("👀", t("let_watch"), watch),
    table.mine.length > 0 && opening("📲", t("move_seat"), () => offerSeat(table)),
    languageButton(".button.item"),
    table.mine
      .filter(({ sheet }) => Object.values(sheet).includes(null))
      .map((player) => sending("🏳️", t("resign", player), () => resign(table, player))),
    table.place.host && sending("🛑", t("abandon"), () => abandon(table)),
  ]);
}

export async function abandon(table) {
  if (!(await confirm(t("abandon_title"), t("abandon_about"), t("abandon_yes")))) return;
  // In the lobby it is pinned, or it could end a game that has begun since.
  await table.send("menu", table.game.turn ? api.abandon : api.callOff);
}

async function resign(table, player) {
  if (!(await confirm(t("resign_title", player), t("resign_about"), t("resign_yes")))) return;
  await table.send("menu", api.resign, player.seat);
}
