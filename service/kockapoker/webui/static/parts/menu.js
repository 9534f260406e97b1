// The game's menu and its dialogs.

import { button, h } from "../dom.js";
import { emoji } from "../emoji.js";
import { fullLink } from "../links.js";
import { otherLanguage, switchLanguage, t } from "../texts.js";
import { soundSwitch } from "./attention.js";
import { setClock } from "./clock.js";
import { closeDialog, openDialog } from "./dialog.js";
import { abandon, stopPlaying } from "./leaving.js";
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
  const closing = (then) => () => {
    closeDialog();
    return then();
  };
  const opening = (sign, label, onclick) => item(sign, label, { onclick: closing(onclick) });
  const sending = (sign, label, onclick) => item(sign, label, client.action("", closing(onclick)));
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
      .map((player) => sending("🏳️", t("resign", player), () => stopPlaying(client, player))),
    client.membership.host && sending("🛑", t("abandon"), () => abandon(client)),
  ]);
}
