// The game's menu, and the dialogs behind it.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { emoji } from "../emoji.js";
import { fullLink } from "../links.js";
import { otherLanguage, switchLanguage, t } from "../texts.js";
import { confirm, openDialog } from "./dialog.js";
import { boxPicture } from "./pictures.js";
import { practiceSwitch } from "./practice.js";
import { qrPicture, shareBox } from "./share.js";

export function languageButton(classes) {
  const [code, name] = otherLanguage();
  return button(classes, { lang: code, onclick: () => switchLanguage(code) }, emoji("🌍"), name);
}

export function openMenu(table) {
  const item = (sign, label, onclick) =>
    button(".button.item", { onclick }, emoji(sign), h("span.cut", {}, label));
  const stillPlaying = table.mine.filter(({ sheet }) => Object.values(sheet).includes(null));
  openDialog(
    t("menu"),
    practiceSwitch(table.redraw),
    item("📖", t("how_to_play"), () => openRules(table.rules)),
    item("👀", t("let_watch"), () => openWatchLink(table)),
    languageButton(".button.item"),
    stillPlaying.map((player) => item("🏳️", t("resign", player), () => resign(table, player))),
    table.place.host && item("🛑", t("abandon"), () => abandon(table)),
  );
}

export function openRules(rules) {
  const line = (picture, { label, description }) =>
    h("li", {}, picture, h("span", {}, h("b", {}, label), h("small", {}, description)));
  openDialog(
    t("how_to_play"),
    h("p", {}, t("how_to_play_about")),
    h("p", {}, t("how_many_throws", { count: rules.rolls_per_turn })),
    h(
      "ul.rules",
      {},
      rules.categories.map((box) => line(boxPicture(box.id), box)),
      rules.bonuses.map((bonus) => line(emoji("⭐"), bonus)),
    ),
  );
}

export async function abandon(table) {
  if (await confirm(t("abandon_title"), t("abandon_about"), t("abandon_yes"))) await table.send(api.abandon);
}

async function resign(table, player) {
  if (!(await confirm(t("resign_title", player), t("resign_about"), t("resign_yes")))) return;
  await table.send(api.leave, player.seat);
}

async function openWatchLink(table) {
  const url = fullLink({ game: table.id });
  openDialog(t("let_watch"), shareBox(t("watch_link"), url, await qrPicture(url)));
}
