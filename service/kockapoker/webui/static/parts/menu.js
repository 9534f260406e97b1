// The game's menu and its dialogs.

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

export function openMenu(client) {
  const item = (sign, label, attributes) =>
    button(".button.item", attributes, emoji(sign), h("span", {}, label));
  const opening = (sign, label, onclick) => item(sign, label, { onclick });
  const sending = (sign, label, onclick) => item(sign, label, client.action("", onclick));
  const watch = () => openShare(client, t("let_watch"), t("watch_link"), fullLink({ game: client.id }));
  openDialog(t("menu"), () => [
    practiceSwitch(client.redraw),
    soundSwitch(),
    client.membership.host &&
      client.game.adjustable_clock &&
      sending("⏱️", t("turn_clock"), () => setClock(client)),
    opening("📖", t("how_to_play"), () => openRules(client.game)),
    opening("📰", t("history"), () => openHistory(client)),
    opening("👀", t("let_watch"), watch),
    client.mine.length > 0 && opening("📲", t("move_seat"), () => offerSeat(client)),
    languageButton(".button.item"),
    client.mine
      .filter(({ sheet }) => Object.values(sheet).includes(null))
      .map((player) => sending("🏳️", t("resign", player), () => resign(client, player))),
    client.membership.host && sending("🛑", t("abandon"), () => abandon(client)),
  ]);
}

export async function abandon(client) {
  if (!(await confirm(t("abandon_title"), t("abandon_about"), t("abandon_yes")))) return;
  // In the lobby this uses If-Match, or it could end a game that has just begun.
  await client.send("menu", client.game.turn ? api.abandon : api.abandonLobby);
}

async function resign(client, player) {
  if (!(await confirm(t("resign_title", player), t("resign_about"), t("resign_yes")))) return;
  await client.send("menu", api.resign, player.seat);
}
