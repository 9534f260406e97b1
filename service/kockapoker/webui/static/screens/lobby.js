// Waiting for the open seats to fill.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { fullLink, isLocalOnly, link } from "../links.js";
import { headline, show } from "../page.js";
import { clockNotice } from "../parts/clock.js";
import { confirm } from "../parts/dialog.js";
import { abandon } from "../parts/leaving.js";
import { avatar } from "../parts/pictures.js";
import { renameButton } from "../parts/players.js";
import { offerSeat } from "../parts/seat-link.js";
import { shareBox } from "../parts/share.js";
import { gameNotices } from "../parts/game-notices.js";
import { isOwn } from "../parts/words.js";
import { t } from "../texts.js";

export function drawLobby(client) {
  const { host, invite, token, joinedWith, refused } = client.membership;
  const [guest] = host ? [] : client.mine;
  const isOut = token && !host && !guest && !refused;
  const title = host ? t("lobby") : guest ? t("lobby_guest") : isOut ? t("lobby_out") : t("lobby_watcher");
  const sending = (name, label, onclick) => button(".button", client.action(name, onclick), label);
  show(
    "lobby",
    { title, heading: headline(title) },
    invite &&
      h(
        "section.card.stack",
        {},
        codeBox(invite),
        shareBox(client, t("invite_link"), fullLink({ game: client.id, invite })),
      ),
    h(
      "section.card.stack",
      {},
      isOut && h("p.warning", {}, wasRemoved(client) ? t("lobby_removed") : t("lobby_left")),
      isOut &&
        joinedWith &&
        h("a.button.primary", { href: link({ game: client.id, invite: joinedWith }) }, t("rejoin")),
      seatedList(client),
      h("p.quiet", {}, t("starts_when_full")),
      clockNotice(client.game),
      gameNotices(client),
      host && sending("start", t("start_now"), () => startEarly(client)),
      guest && button(".button", { onclick: () => offerSeat(client) }, t("move_seat")),
      host && sending("menu", t("abandon"), () => abandon(client)),
      guest && sending("leave", t("leave"), () => leave(client, guest)),
    ),
  );
}

/** Draws the invite code, to be read out to somebody who cannot scan it. */
function codeBox(code) {
  const address = location.host + location.pathname.replace(/\/$/, "");
  const about = isLocalOnly() ? t("code_about_local") : t("code_about", { address });
  return h("div.centred", {}, h("p.names", {}, about), h("p.invite-code", { translate: "no" }, code));
}

async function leave(client, { seat }) {
  if (await confirm(t("leave_title"), t("leave_about"), t("leave_yes")))
    await client.send("leave", api.free, seat);
}

async function startEarly(client) {
  if (await confirm(t("start_title"), t("start_about"), t("start_yes")))
    await client.send("start", api.start);
}

const wasRemoved = (client) =>
  client.events.findLast((event) => event.type === "left" && isOwn(client, event))?.by_host;

async function remove(client, player) {
  const [seen, seating] = [client.game, client.latest("joined", player.seat)];
  if (!(await confirm(t("remove_title", player), t("remove_about"), t("remove_yes")))) return;
  // Others may have joined meanwhile. If this seat has changed, sending the old version refuses the removal.
  const isSame = client.player(player.seat) && client.latest("joined", player.seat)?.seq === seating?.seq;
  await client.send(`remove ${player.seat}`, api.free, player.seat, { seen: isSame ? client.game : seen });
}

export function seatedList(client) {
  const { players, open_seats: count } = client.game;
  const line = (player) => {
    const removable = client.membership.host && !client.mine.includes(player);
    const removing = {
      "aria-label": t("remove_player", player),
      ...client.action(`remove ${player.seat}`, () => remove(client, player)),
    };
    const name = h("bdi.names.grow", {}, player.name);
    return h(
      "li.row",
      { "data-key": player.seat },
      avatar(player),
      name,
      renameButton(client, player),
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
