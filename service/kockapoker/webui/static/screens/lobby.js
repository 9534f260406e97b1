// Waiting for the open seats to fill.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { fullLink } from "../links.js";
import { headline, show } from "../page.js";
import { abandon } from "../parts/menu.js";
import { avatar } from "../parts/pictures.js";
import { qrPicture, shareBox } from "../parts/share.js";
import { t } from "../texts.js";

export function drawLobby(table) {
  const { host, invite } = table.place;
  const [guest] = host ? [] : table.mine;
  const title = host ? t("lobby") : guest ? t("lobby_guest") : t("lobby_watcher");
  const url = fullLink({ game: table.id, invite });
  const picture = invite && table.lazily("qr", () => qrPicture(url));
  show(
    "lobby",
    { title, heading: headline(title) },
    invite && h("section.card.stack", {}, shareBox(t("invite_link"), url, picture)),
    h(
      "section.card.stack",
      {},
      seatedList(table),
      h("p.quiet", {}, t("starts_when_full")),
      host && button(".button", { onclick: () => table.send(api.start) }, t("start_now")),
      host && button(".button", { onclick: () => abandon(table) }, t("abandon")),
      guest && button(".button", { onclick: () => table.send(api.leave, guest.seat) }, t("leave")),
    ),
  );
}

export function seatedList(table) {
  const { players, open_seats: count } = table.game;
  const line = (player) => {
    const removable = table.place.host && !table.mine.includes(player);
    const remove = {
      "aria-label": t("remove_player", player),
      onclick: () => table.send(api.leave, player.seat),
    };
    const name = h("bdi.cut", {}, player.name);
    return h(
      "li.row",
      { "data-key": player.seat },
      avatar(player),
      name,
      removable && button(".tool", remove, "✕"),
    );
  };
  const free = h(
    "li.row.quiet",
    {},
    h("span.avatar.free", { "aria-hidden": true }, "?"),
    t("free_seats", { count }),
  );
  return [h("h2", {}, t("at_the_table")), h("ul.stack.seated", {}, players.map(line), free)];
}
