// Moving a seat to another device, and finding this device's seat in a rematch.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { Problem } from "../http.js";
import { fullLink } from "../links.js";
import { isOnlyInMemory, knownGames, membershipOf, saveMembership } from "../storage.js";
import { toast } from "../notices.js";
import { listText, t } from "../texts.js";
import { closeDialog, confirm, openDialog } from "./dialog.js";
import { openShare } from "./share.js";

const MAX_TOKENS_TRIED = 3;

export async function offerSeat(client) {
  const { token, host, seatTokens = {} } = client.membership;
  const own = client.mine.map(({ seat, name }) => ({ name, token: host ? seatTokens[seat] : token }));
  const choices = [
    ...own.filter((choice) => choice.token),
    ...(host ? [{ name: t("whole_table"), token }] : []),
  ];
  const choose = (choice) =>
    button(".button", { onclick: () => closeDialog(choice) }, h("bdi", {}, choice.name));
  const chosen = host ? await openDialog(t("move_seat"), () => choices.map(choose)) : choices[0];
  if (!chosen) return;
  const warning = host && chosen.token === token ? t("table_link_about") : t("seat_link_about", chosen);
  openShare(
    client,
    t("move_seat"),
    t("seat_link"),
    fullLink({ game: client.id, token: chosen.token }),
    warning,
  );
}

/** Warns once if the browser refuses storage, as it may in a frame on another site. */
export async function warnIfNotSaved(client) {
  const { id, game, mine, membership } = client;
  const mayLose = mine.length > 0 && (game.status === "waiting" || game.status === "playing");
  if (!mayLose || membership.warned || !isOnlyInMemory(id)) return;
  saveMembership(id, { warned: true });
  if (await confirm(t("unsaved_title"), t("unsaved_about"), t("unsaved_yes"), { lasting: true })) await offerSeat(client);
}

export async function takeSeat(client, token) {
  if (token === client.membership.token) return;
  const rights = await rightsOf(client, token, () => toast(t("session_expired")));
  if (rights === undefined) return;
  const playing = rights?.seats.filter((seat) => !client.player(seat)?.resigned) ?? [];
  if (playing.length === 0 && !rights?.host) return toast(t("seat_link_dead"));
  const names = (seats) => listText(seats.map((seat) => client.player(seat)?.name ?? seat)) || t("nobody");
  if (client.mine.length > 0 || client.membership.host) {
    const about = t("swap_about", {
      old: names(client.mine.map(({ seat }) => seat)),
      names: names(playing),
    });
    const warning = client.membership.host && !rights.host ? ` ${t("swap_host")}` : "";
    if (!(await confirm(t("swap_title"), about + warning, t("swap_yes"), { lasting: true }))) return;
  }
  storeMembership(client, { ...rights, seatTokens: {} });
  toast(playing.length > 0 ? t("seat_taken", { names: names(playing) }) : t("host_taken"));
}

/**
 * Finds this device's seat after a cancelled join, or in a rematch. Tokens keep their rights in a rematch, so
 * its link needs no token.
 */
export async function findOwnSeat(client) {
  const { unconfirmedToken } = client.membership;
  if (unconfirmedToken) {
    const rights = await rightsOf(client, unconfirmedToken);
    saveMembership(client.id, { unconfirmedToken: null });
    if (rights) return storeMembership(client, rights);
  }
  if (client.membership.token || client.game.status === "waiting") return;
  const earlier = knownGames()
    .filter(({ names }) => client.game.players.every(({ name }) => names.includes(name)))
    .map(({ id }) => id);
  const memberships = [client.game.rematch_of, ...earlier].map(membershipOf).filter(({ token }) => token);
  const byToken = new Map(memberships.map((membership) => [membership.token, membership]));
  for (const { token, seatTokens } of [...byToken.values()].slice(0, MAX_TOKENS_TRIED)) {
    const rights = await rightsOf(client, token);
    if (rights) return storeMembership(client, { ...rights, seatTokens });
  }
}

/** Returns a token's rights, or null if it has none. For an expired session it calls `expired` instead. */
async function rightsOf(client, token, expired = () => null) {
  try {
    // A link's token may not be a valid header value, and fetch would report that as a lost connection.
    if (!/^[\w.~-]+$/.test(token)) return null;
    const { seats, is_host: host } = await api.rights(client.id, token);
    return seats.length > 0 || host ? { token, seats, host } : null;
  } catch (error) {
    if (error instanceof Problem && error.code === "token_invalid") return null;
    if (error instanceof Problem && error.code === "token_expired") return expired();
    throw error;
  }
}

function storeMembership(client, membership) {
  saveMembership(client.id, { ...membership, since: client.game.version, draft: null });
  client.redraw();
}
