// Moving a seat to another device, and finding this device's seat in a rematch.

import * as api from "../api.js";
import { button, h } from "../dom.js";
import { fullLink } from "../links.js";
import { isOnlyInMemory, membershipOf, saveMembership } from "../storage.js";
import { toast } from "../notices.js";
import { knownGames } from "../past-games.js";
import { listText, t } from "../texts.js";
import { keepToken, rightsOf, setBorrowed } from "../tokens.js";
import { choose, closeDialog, confirm, openDialog } from "./dialog.js";
import { openShare } from "./share.js";

const MAX_TOKENS_TRIED = 3;

export async function offerSeat(client) {
  const { token, host, seatTokens, borrowed } = client.membership;
  const tokenOf = (seat) => (host && !borrowed.includes(seat) ? seatTokens?.[seat] : client.tokenFor(seat));
  const own = client.mine.map(({ seat, name }) => ({ name, token: tokenOf(seat) }));
  const choices = [
    ...own.filter((choice) => choice.token),
    ...(host ? [{ name: t("whole_table"), token }] : []),
  ];
  const control = (choice) =>
    button(".button", { onclick: () => closeDialog(choice) }, h("bdi.names", {}, choice.name));
  const chosen =
    host || choices.length > 1 ? await openDialog(t("move_seat"), () => choices.map(control)) : choices[0];
  if (!chosen) return;
  const warning = host && chosen.token === token ? t("table_link_about") : t("seat_link_about", chosen);
  shareSeat(client, t("move_seat"), chosen.token, warning);
}

export function shareSeat(client, title, token, warning) {
  openShare(client, title, t("seat_link"), fullLink({ game: client.id, token }), warning);
}

/** Warns once if the browser refuses storage, as it may in a frame on another site. */
export async function warnIfNotSaved(client) {
  const { id, game, mine, membership } = client;
  const mayLose = mine.length > 0 && (game.status === "waiting" || game.status === "playing");
  if (!mayLose || membership.warned || !isOnlyInMemory(id)) return;
  saveMembership(id, { warned: true });
  if (await confirm(t("unsaved_title"), t("unsaved_about"), t("unsaved_yes"), { lasting: true }))
    await offerSeat(client);
}

/** Takes the seats of a link's token. It asks first if the device would lose any that it has. */
export async function takeSeat(client, token) {
  const rights = await rightsOf(client.id, token);
  const { host } = client.membership;
  const isSeated = client.held.length > 0 || host;
  if (rights.refused === "token_expired")
    return isSeated ? toast(t("session_expired")) : storeMembership(client, { refused: rights.refused });
  if (token === client.membership.token && !client.membership.refused) return;
  const playing = rights.seats?.filter((seat) => !client.player(seat)?.resigned) ?? [];
  if (rights.refused || (isSeated && playing.length === 0 && !rights.host)) return toast(t("seat_link_dead"));
  const old = client.mine.map(({ seat }) => seat);
  if (isSeated && String(playing) === String(old)) return renewToken(client, rights);
  const names = (seats) => listText(seats.map((seat) => client.player(seat)?.name ?? seat)) || t("nobody");
  let answer = "swap";
  if (old.length > 0 || host) {
    const about = [
      t("swap_about", { old: names(old), names: names(playing) }),
      host && !rights.host && t("swap_host"),
    ];
    const mayAdd = !rights.host && !playing.some((seat) => old.includes(seat)) && client.game.turn;
    const choices = [["swap", t("swap_yes")], mayAdd && ["add", t("swap_add")], [null, t("cancel")]];
    answer = await choose(t("swap_title"), about.filter(Boolean).join(" "), choices.filter(Boolean), {
      lasting: true,
    });
  }
  if (!answer) return;
  if (answer === "swap") storeMembership(client, { ...rights, seatTokens: {}, borrowed: [] });
  for (const seat of answer === "add" ? playing : []) {
    keepToken(client, seat, token);
    setBorrowed(client, seat, true);
  }
  if (playing.length > 0) toast(t("seat_taken", { names: names(client.mine.map(({ seat }) => seat)) }));
  else toast(rights.host ? t("host_taken") : t("seat_link_dead"));
}

/** Carries on with another token for the same seats, unless the one in use is as good. */
async function renewToken(client, rights) {
  const { token, host } = client.membership;
  // Only a registered player's token can be a session, and the newer one lasts longer.
  const isBetter = !host && (rights.host || client.held.some((player) => player.player_id));
  if (isBetter || (await rightsOf(client.id, token)).refused)
    saveMembership(client.id, { ...rights, refused: null, borrowed: [] });
}

/**
 * Finds this device's seat after a cancelled join, or in a rematch. Tokens keep their rights in a rematch, so
 * its link needs no token.
 */
export async function findOwnSeat(client) {
  const { unconfirmedToken } = client.membership;
  if (unconfirmedToken) {
    const rights = await rightsOf(client.id, unconfirmedToken);
    saveMembership(client.id, { unconfirmedToken: null });
    if (!rights.refused) return storeMembership(client, rights);
  }
  if (client.membership.token || client.membership.refused || client.game.status === "waiting") return;
  const earlier = knownGames()
    .filter(({ names }) => client.game.players.every(({ name }) => names.includes(name)))
    .map(({ id }) => id);
  const memberships = [client.game.rematch_of, ...earlier].map(membershipOf).filter(({ token }) => token);
  const byToken = new Map(memberships.map((membership) => [membership.token, membership]));
  for (const { token, seatTokens } of [...byToken.values()].slice(0, MAX_TOKENS_TRIED)) {
    const rights = await rightsOf(client.id, token);
    if (!rights.refused) return storeMembership(client, { ...rights, seatTokens });
  }
}

function storeMembership(client, membership) {
  saveMembership(client.id, { refused: null, ...membership, since: client.game.version, draft: null });
  client.redraw();
}
