// Waiting for the open seats to fill.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { fullLink } from "../links.js";
import { savePlace } from "../memory.js";
import { headline, show } from "../page.js";
import { clockNotice } from "../parts/clock.js";
import { confirm } from "../parts/dialog.js";
import { abandon } from "../parts/menu.js";
import { avatar } from "../parts/pictures.js";
import { offerSeat } from "../parts/seat-link.js";
import { shareBox } from "../parts/share.js";
import { t } from "../texts.js";

export function drawLobby(table) {
  const { host, invite, token } = table.place;
  const [guest] = host ? [] : table.mine;
  const isOut = token && !host && !guest;
  const title = host ? t("lobby") : guest ? t("lobby_guest") : isOut ? t("lobby_out") : t("lobby_watcher");
  const sending = (name, label, onclick) => button(".button", table.action(name, onclick), label);
  show(
    "lobby",
    { title, heading: headline(title) },
    invite &&
      h("section.card.stack", {}, shareBox(table, t("invite_link"), fullLink({ game: table.id, invite }))),
    h(
      "section.card.stack",
      {},
      isOut && h("p.warning", {}, table.place.leaving ? t("lobby_left") : t("lobby_removed")),
      seatedList(table),
      h("p.quiet", {}, t("starts_when_full")),
      clockNotice(table.game),
      host && sending("start", t("start_now"), () => startEarly(table)),
      guest && button(".button", { onclick: () => offerSeat(table) }, t("move_seat")),
      host && sending("menu", t("abandon"), () => abandon(table)),
      guest && sending("leave", t("leave"), () => leave(table, guest)),
    ),
  );
}

async function startEarly(table) {
  if (await confirm(t("start_title"), t("start_about"), t("start_yes"))) await table.send("start", api.start);
}

async function leave(table, { seat }) {
  savePlace(table.id, { leaving: true });
  try {
    await table.send("leave", api.free, seat);
  } catch (error) {
    savePlace(table.id, { leaving: false });
    throw error;
  }
}

async function remove(table, player) {
  const [seen, seating] = [table.game, table.latest("joined", player.seat)];
  if (!(await confirm(t("remove_title", player), t("remove_about"), t("remove_yes")))) return;
  // Others may have come meanwhile. If it is this seat that has changed, the old version refuses it.
  const isSame = table.player(player.seat) && table.latest("joined", player.seat)?.seq === seating?.seq;
  await table.send(`remove ${player.seat}`, api.free, player.seat, isSame ? table.game : seen);
}

export function seatedList(table) {
  const { players, open_seats: count } = table.game;
  const line = (player) => {
    const removable = table.place.host && !table.mine.includes(player);
    const removing = {
      "aria-label": t("remove_player", player),
      ...table.action(`remove ${player.seat}`, () => remove(table, player)),
    };
    const name = h("bdi.cut", {}, player.name);
    return h(
      "li.row",
      { "data-key": player.seat },
      avatar(player),
      name,
      removable && button(".tool", removing, "✕"),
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
